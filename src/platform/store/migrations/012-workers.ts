export const workers = `
CREATE TABLE workers (
  id TEXT PRIMARY KEY REFERENCES agents (id),
  parent_id TEXT NOT NULL REFERENCES agents (id),
  name TEXT NOT NULL,
  phase TEXT NOT NULL,
  reason TEXT,
  attention TEXT,
  is_closed INTEGER NOT NULL DEFAULT 0,
  settled_run TEXT,
  settled_at TEXT,
  resumed_by TEXT,
  review_at TEXT NOT NULL,
  reviewed_seq INTEGER NOT NULL DEFAULT 0,
  warnings TEXT NOT NULL,
  cursor TEXT,
  report TEXT,
  UNIQUE (parent_id, name)
) STRICT;
CREATE UNIQUE INDEX workers_one_active ON workers (parent_id) WHERE phase = 'active';

CREATE TABLE worker_trace (
  worker_id TEXT NOT NULL REFERENCES workers (id),
  seq INTEGER NOT NULL,
  at TEXT NOT NULL,
  key TEXT,
  text TEXT NOT NULL,
  PRIMARY KEY (worker_id, seq)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX worker_trace_once ON worker_trace (worker_id, key) WHERE key IS NOT NULL;

CREATE TABLE wakes (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  worker_id TEXT REFERENCES workers (id),
  cause TEXT NOT NULL,
  body TEXT NOT NULL,
  message_id TEXT,
  run_id TEXT
) STRICT;

ALTER TABLE missions ADD COLUMN wait_until TEXT;
ALTER TABLE missions ADD COLUMN wait_note TEXT
`;
