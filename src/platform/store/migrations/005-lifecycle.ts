export const lifecycle = `
ALTER TABLE agents ADD COLUMN host TEXT NOT NULL DEFAULT 'tmux';
ALTER TABLE agents ADD COLUMN persistent TEXT;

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

CREATE TABLE takeovers (
  id TEXT PRIMARY KEY REFERENCES agents (id),
  predecessor_id TEXT NOT NULL REFERENCES agents (id)
) STRICT;
`;
