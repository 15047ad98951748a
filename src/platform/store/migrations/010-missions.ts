export const missions = `
CREATE TABLE missions (
  id TEXT PRIMARY KEY REFERENCES agents (id),
  status TEXT NOT NULL,
  note TEXT,
  worker_id TEXT REFERENCES agents (id),
  wait_reason TEXT,
  next_wake_at TEXT,
  noted_in_turn INTEGER NOT NULL DEFAULT 0,
  prompted_run TEXT,
  first_prompt_at TEXT,
  heard_up_to INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE mission_notes (
  seq INTEGER PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  request_id TEXT,
  at TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX mission_notes_by_agent ON mission_notes (agent_id)
`;
