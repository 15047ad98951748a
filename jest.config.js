export const shared = {
  transform: {
    '\\.tsx?$': ['@swc/jest', {jsc: {target: 'es2022', transform: {react: {runtime: 'automatic'}}}}],
  },
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  modulePathIgnorePatterns: ['<rootDir>/.cache', '<rootDir>/dist'],
  testTimeout: 90_000,
};

export default {
  ...shared,
  testMatch: ['<rootDir>/test/**/*.test.ts'],
  testPathIgnorePatterns: ['<rootDir>/test/real/'],
  // The tests mostly wait for other processes.
  maxWorkers: 2,
};
