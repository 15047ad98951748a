export const projectHooks = `
CREATE TABLE hook_marks (
  canonical TEXT NOT NULL,
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (canonical, name)
) STRICT;

CREATE TABLE hook_jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project TEXT NOT NULL,
  event TEXT NOT NULL,
  action TEXT NOT NULL,
  needs_trust INTEGER NOT NULL,
  started INTEGER NOT NULL
) STRICT
`;
