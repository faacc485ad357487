-- A database as version 3 of the schema wrote it. Every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE minesweeper_games (
	id VARCHAR NOT NULL,
	revision INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	settings JSON NOT NULL,
	board_type VARCHAR NOT NULL,
	layout JSON,
	bbbv INTEGER,
	unranked VARCHAR NOT NULL,
	moves INTEGER NOT NULL,
	over BOOLEAN NOT NULL,
	score DOUBLE,
	started DOUBLE NOT NULL,
	clock_zero DOUBLE,
	touched DOUBLE NOT NULL,
	player VARCHAR,
	ending JSON,
	PRIMARY KEY (id)
);
INSERT INTO "minesweeper_games" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',5,'Ada','{"rows": 3, "cols": 5, "mines": 2, "first_click": "opening", "no_guess": false, "seed": null, "flag_win": false, "level": null}','[3,5,2,{}]','[11, 13]',4,'',4,1,0.117,1.79888939184879398346e+09,1.79888939200428175924e+09,1.79888939212116932874e+09,'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb','{"result": {"won": true, "seconds": 0.117, "bbbv": 4, "bbbv_done": 4, "clicks": 4, "used_flags": false}}');
CREATE TABLE minesweeper_moves (
	game VARCHAR NOT NULL,
	number INTEGER NOT NULL,
	action VARCHAR NOT NULL,
	cell INTEGER NOT NULL,
	seconds DOUBLE NOT NULL,
	"key" VARCHAR,
	PRIMARY KEY (game, number),
	FOREIGN KEY(game) REFERENCES minesweeper_games (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "minesweeper_moves" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',0,'dig',0,0.0,'k0');
INSERT INTO "minesweeper_moves" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',1,'dig',10,0.048,'k1');
INSERT INTO "minesweeper_moves" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',2,'dig',12,0.085,'k2');
INSERT INTO "minesweeper_moves" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',3,'dig',14,0.117,'k3');
CREATE TABLE minesweeper_schema (
	version INTEGER NOT NULL,
	PRIMARY KEY (version)
);
INSERT INTO "minesweeper_schema" VALUES(3);
CREATE INDEX minesweeper_leaderboard ON minesweeper_games (board_type, score) WHERE score IS NOT NULL;
CREATE INDEX minesweeper_player ON minesweeper_games (player, started);
CREATE INDEX minesweeper_unfinished ON minesweeper_games (over);
COMMIT;
