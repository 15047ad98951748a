export const compute = `
ALTER TABLE agents ADD COLUMN compute TEXT;
ALTER TABLE agents ADD COLUMN away INTEGER NOT NULL DEFAULT 0;
ALTER TABLE agents ADD COLUMN imported TEXT;

CREATE TABLE machines (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  run_id TEXT NOT NULL REFERENCES runs (id),
  provider TEXT NOT NULL,
  type TEXT NOT NULL,
  phase TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  terms TEXT NOT NULL,
  ending TEXT,
  is_forced INTEGER NOT NULL DEFAULT 0,
  work TEXT,
  problem TEXT,
  created_at TEXT NOT NULL,
  ended_at TEXT
) STRICT;

CREATE INDEX machines_by_agent ON machines (agent_id)
`;
