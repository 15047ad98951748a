export const cluster = `
CREATE TABLE peers (
  id TEXT PRIMARY KEY,
  presence TEXT NOT NULL,
  fleet TEXT,
  heard_at TEXT NOT NULL
) STRICT;

CREATE TABLE cluster_notes (
  id TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;

CREATE TABLE placements (
  id TEXT PRIMARY KEY,
  node TEXT NOT NULL,
  reason TEXT NOT NULL,
  at TEXT NOT NULL
) STRICT;

ALTER TABLE feed ADD COLUMN is_received INTEGER NOT NULL DEFAULT 0;
ALTER TABLE suggestion_runs ADD COLUMN node TEXT
`;
