import {availableParallelism} from 'node:os';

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
  // Jest itself is idle, and a test spends part of its time waiting for the processes that it starts.
  maxWorkers: availableParallelism() + 1,
};
