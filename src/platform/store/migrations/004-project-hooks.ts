export const projectHooks = `
CREATE TABLE hook_marks (
  project TEXT NOT NULL,
  ref TEXT NOT NULL,
  object TEXT NOT NULL,
  PRIMARY KEY (project, ref)
) STRICT
`;
