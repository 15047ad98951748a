export const movedProjects = `
ALTER TABLE projects ADD COLUMN first_remote TEXT
`;
