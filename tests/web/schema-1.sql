-- A database as version 1 of the schema wrote it. Every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE minesweeper_games (
	id VARCHAR NOT NULL,
	revision INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	rows INTEGER NOT NULL,
	cols INTEGER NOT NULL,
	mines INTEGER NOT NULL,
	no_guess BOOLEAN NOT NULL,
	first_click VARCHAR NOT NULL,
	layout JSON,
	bbbv INTEGER,
	unranked VARCHAR NOT NULL,
	moves INTEGER NOT NULL,
	over BOOLEAN NOT NULL,
	score DOUBLE,
	started DOUBLE NOT NULL,
	clock_zero DOUBLE,
	touched DOUBLE NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "minesweeper_games" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',5,'Ada',3,5,2,0,'opening','[11, 13]',4,'',4,1,0.147,1.79820011009010291102e+09,1.79820011055424451825e+09,1.79820011070152950289e+09);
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
INSERT INTO "minesweeper_moves" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',0,'dig',0,0.0,NULL);
INSERT INTO "minesweeper_moves" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',1,'dig',10,0.057,NULL);
INSERT INTO "minesweeper_moves" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',2,'dig',12,0.105,NULL);
INSERT INTO "minesweeper_moves" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',3,'dig',14,0.147,NULL);
CREATE TABLE minesweeper_schema (
	version INTEGER NOT NULL,
	PRIMARY KEY (version)
);
INSERT INTO "minesweeper_schema" VALUES(1);
CREATE INDEX minesweeper_leaderboard ON minesweeper_games (rows, cols, mines, no_guess, score) WHERE score IS NOT NULL;
CREATE INDEX minesweeper_unfinished ON minesweeper_games (over);
COMMIT;
