export const herd = `
CREATE TABLE herd_children (
  id TEXT PRIMARY KEY REFERENCES agents (id),
  phase TEXT NOT NULL DEFAULT 'open',
  keep_alive INTEGER NOT NULL,
  missing TEXT NOT NULL,
  budget_ms INTEGER NOT NULL,
  left_ms INTEGER NOT NULL,
  deadline TEXT,
  rescue TEXT,
  outcome TEXT,
  verdict TEXT,
  findings TEXT NOT NULL DEFAULT '[]',
  tampering TEXT NOT NULL DEFAULT '[]',
  question TEXT,
  spent_ask TEXT,
  spent_result TEXT,
  round INTEGER NOT NULL DEFAULT 0,
  wake_id TEXT,
  run_id TEXT NOT NULL,
  outlives_parent INTEGER NOT NULL DEFAULT 0,
  taken INTEGER NOT NULL DEFAULT 0,
  settled_at TEXT
);
CREATE INDEX herd_children_watched ON herd_children (phase) WHERE phase != 'closed';
CREATE TABLE herd_reports (
  id TEXT PRIMARY KEY REFERENCES herd_children (id),
  result TEXT,
  log TEXT NOT NULL DEFAULT '[]'
);
ALTER TABLE checkouts ADD COLUMN handed_over TEXT
`;
