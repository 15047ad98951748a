export const stand = `
CREATE TABLE stand_leases (
  id INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  bead INTEGER NOT NULL REFERENCES beads (key),
  fence INTEGER NOT NULL,
  assignee TEXT,
  entered INTEGER NOT NULL,
  holder TEXT NOT NULL,
  holder_id TEXT REFERENCES agents (id),
  profile TEXT NOT NULL,
  checkout TEXT NOT NULL,
  commit_id TEXT NOT NULL,
  status TEXT NOT NULL,
  reason TEXT NOT NULL,
  result TEXT,
  deploys INTEGER NOT NULL,
  is_news INTEGER NOT NULL,
  asked_by TEXT,
  released_by TEXT,
  requested_at TEXT NOT NULL,
  expires_at TEXT,
  ended_at TEXT
) STRICT;
CREATE UNIQUE INDEX stand_has_one_holder ON stand_leases (project) WHERE status IN ('preparing', 'ready');
CREATE UNIQUE INDEX bead_has_one_lease ON stand_leases (bead) WHERE ended_at IS NULL;
CREATE INDEX stand_leases_by_project ON stand_leases (project);
CREATE INDEX stand_news ON stand_leases (project) WHERE is_news = 1;

CREATE TABLE stand_outages (
  project TEXT PRIMARY KEY,
  reason TEXT NOT NULL,
  since TEXT NOT NULL
) STRICT;

CREATE TABLE bead_tenures (
  agent_id TEXT NOT NULL REFERENCES agents (id),
  bead INTEGER NOT NULL REFERENCES beads (key),
  since TEXT NOT NULL,
  until TEXT
) STRICT;
CREATE INDEX bead_tenures_by_agent ON bead_tenures (agent_id);
CREATE TRIGGER note_tenure AFTER UPDATE OF holder_id ON beads WHEN old.holder_id IS NOT new.holder_id BEGIN
  UPDATE bead_tenures SET until = new.updated_at WHERE agent_id = old.holder_id AND bead = old.key AND until IS NULL;
  INSERT INTO bead_tenures SELECT new.holder_id, new.key, new.updated_at, NULL WHERE new.holder_id IS NOT NULL;
END
`;
