CREATE TABLE lot (device TEXT NOT NULL);

CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('qualification', 'screening')),
    serial TEXT NOT NULL COLLATE NOCASE,
    number INTEGER NOT NULL,  -- from 1; each later one is a retest
    operator TEXT NOT NULL,
    bench TEXT NOT NULL,
    started TEXT NOT NULL,    -- ISO 8601, in UTC
    verdict TEXT,             -- before any waiver; NULL while it runs, and for good if it was interrupted
    record TEXT,              -- all of the result, as in result.json, with its own format and version
    UNIQUE (kind, serial, number)
);

CREATE TABLE traces (attempt INTEGER PRIMARY KEY REFERENCES attempts, gzip BLOB NOT NULL);
CREATE TABLE instruments (attempt INTEGER NOT NULL REFERENCES attempts, role TEXT NOT NULL, identity TEXT NOT NULL);
CREATE TABLE clauses (attempt INTEGER NOT NULL REFERENCES attempts, id TEXT NOT NULL, verdict TEXT NOT NULL);

CREATE TABLE measurements (
    attempt INTEGER NOT NULL REFERENCES attempts,
    name TEXT NOT NULL,
    value REAL,
    unit TEXT NOT NULL,
    low REAL,
    high REAL
);

CREATE TABLE waivers (
    serial TEXT NOT NULL COLLATE NOCASE,
    clause TEXT NOT NULL,
    name TEXT NOT NULL,
    reason TEXT NOT NULL,
    given TEXT NOT NULL,
    attempt INTEGER REFERENCES attempts,  -- whose failure was accepted; NULL if it was given in version 1
    bound REAL                            -- the worst measurement that it covers, if one was given with it
);
