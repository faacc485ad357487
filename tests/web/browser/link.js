// Puts a slow link between a page and the server, for batches of moves. Its delays are the page's timers.

// `fates` maps a request's number to what becomes of its reply: "cut" or "silent".
window.link = { roundTrip: 0, offline: false, fates: {}, sent: 0, atOnce: 0, mostAtOnce: 0, atServer: [] };
const realFetch = fetch;

window.fetch = (url, options) => {
  if (!url.endsWith("/batch")) return realFetch(url, options);
  const [fate, oneWay] = [link.fates[link.sent++], link.roundTrip / 2];
  if (link.offline) return Promise.reject(new TypeError("offline"));
  link.mostAtOnce = Math.max(link.mostAtOnce, ++link.atOnce);
  return new Promise((resolve, reject) => {
    options.signal.onabort = reject;
    setTimeout(() => {
      const answer = realFetch(url, { ...options, signal: null }).then(async (response) => {
        const body = await response.json();
        return { ok: response.ok, status: response.status, json: async () => body };
      });
      link.atServer.push(answer);
      if (fate !== "silent") setTimeout(fate === "cut" ? reject : () => resolve(answer), oneWay);
    }, oneWay);
  }).finally(() => link.atOnce--);
};
