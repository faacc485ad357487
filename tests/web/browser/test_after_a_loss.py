from playwright.sync_api import expect

from tests.web.players import ONE_TWO_ONE


def test_a_loss_leads_to_its_lesson(tab):
    tab.play(ONE_TWO_ONE, ("dig", 0, 0), ("dig", 2, 1))
    expect(tab.page.locator("#without-guessing")).to_be_hidden()
    tab.page.get_by_role("link", name="Learn to spot it").click()
    tab.page.wait_for_url("**/learn/*")


def test_bad_luck_leads_to_a_board_that_needs_no_guess(tab):
    tab.play("...*/....", ("dig", 0, 0), ("dig", 0, 3))
    with tab.page.expect_request(lambda sent: sent.url.endswith("/games")) as request:
        tab.click("Play without guessing")
    assert request.value.post_data_json["no_guess"]
