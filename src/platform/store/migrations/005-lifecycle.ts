export const lifecycle = `
ALTER TABLE agents ADD COLUMN host TEXT NOT NULL DEFAULT 'tmux';
ALTER TABLE agents ADD COLUMN host_server TEXT;
ALTER TABLE agents ADD COLUMN persistent TEXT;
CREATE INDEX agents_by_declaration ON agents (persistent) WHERE persistent IS NOT NULL;

ALTER TABLE checkouts ADD COLUMN pull_request TEXT;
ALTER TABLE checkouts ADD COLUMN friend TEXT;
ALTER TABLE checkouts ADD COLUMN beside TEXT REFERENCES checkouts (id);
ALTER TABLE checkouts ADD COLUMN failure TEXT;
CREATE INDEX checkouts_by_beside ON checkouts (beside);
ALTER TABLE landings ADD COLUMN checkout_id TEXT REFERENCES checkouts (id);
UPDATE landings SET checkout_id = (SELECT agents.checkout_id FROM agents WHERE agents.id = agent_id);

ALTER TABLE agents ADD COLUMN spawn_order TEXT;

CREATE TABLE lineage (
  seq INTEGER PRIMARY KEY,
  transition TEXT NOT NULL,
  from_agent_id TEXT NOT NULL REFERENCES agents (id),
  to_agent_id TEXT NOT NULL REFERENCES agents (id),
  source TEXT NOT NULL,
  reason TEXT NOT NULL,
  decision_point_id TEXT,
  at TEXT NOT NULL
) STRICT;
CREATE INDEX lineage_by_predecessor ON lineage (from_agent_id);
CREATE INDEX lineage_by_successor ON lineage (to_agent_id, from_agent_id);

ALTER TABLE agents ADD COLUMN brief TEXT;
ALTER TABLE checkouts ADD COLUMN parent_id TEXT REFERENCES checkouts (id);
ALTER TABLE checkouts ADD COLUMN inherited TEXT;
ALTER TABLE checkouts ADD COLUMN inherited_at TEXT;

CREATE TABLE captures (
  checkout_id TEXT NOT NULL REFERENCES checkouts (id),
  number INTEGER NOT NULL,
  note TEXT NOT NULL,
  screen TEXT NOT NULL,
  PRIMARY KEY (checkout_id, number)
) STRICT;

CREATE TABLE successions (id TEXT PRIMARY KEY REFERENCES agents (id), outcome TEXT NOT NULL) STRICT;

ALTER TABLE agents ADD COLUMN comparison TEXT;
CREATE TABLE picks (id TEXT PRIMARY KEY, agent_id TEXT NOT NULL REFERENCES agents (id)) STRICT;
CREATE TABLE trials (
  id TEXT PRIMARY KEY REFERENCES agents (id),
  status TEXT NOT NULL,
  reason TEXT NOT NULL,
  checkpoint TEXT,
  at TEXT NOT NULL
) STRICT;

CREATE TABLE handoffs (id TEXT PRIMARY KEY REFERENCES agents (id)) STRICT;

CREATE TABLE takeovers (
  id TEXT PRIMARY KEY REFERENCES agents (id),
  predecessor_id TEXT NOT NULL REFERENCES agents (id)
) STRICT;

CREATE TABLE forks (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  number INTEGER NOT NULL,
  request_id TEXT UNIQUE,
  type TEXT NOT NULL,
  model TEXT,
  token_hash TEXT NOT NULL UNIQUE,
  pane TEXT,
  activity TEXT NOT NULL,
  question TEXT,
  session_id TEXT,
  transcript TEXT,
  usage_cursor TEXT,
  created_at TEXT NOT NULL,
  ended_at TEXT,
  UNIQUE (agent_id, number)
) STRICT;
`;
