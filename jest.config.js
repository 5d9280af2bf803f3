const shared = {
  testEnvironment: 'node',
  transform: {
    '\\.ts$': [
      '@swc/jest',
      { jsc: { target: 'es2022', parser: { syntax: 'typescript' } }, module: { type: 'commonjs' } },
    ],
  },
  modulePathIgnorePatterns: ['<rootDir>/dist', '<rootDir>/.cache'],
};

/** A test's suffix says what it needs: `.kafka` a broker, `.browser` Chromium, `.faults` minutes, none Node alone. */
const project = (name, more = {}) => ({ ...shared, displayName: name, testMatch: [`**/*.${name}.test.ts`], ...more });
const broker = {
  globalSetup: '<rootDir>/packages/testkit/src/kafka/global-setup.ts',
  globalTeardown: '<rootDir>/packages/testkit/src/kafka/global-teardown.ts',
};

export default {
  testTimeout: 60_000,
  maxWorkers: 2,
  projects: [
    project('node', {
      testMatch: ['**/*.test.ts'],
      testPathIgnorePatterns: ['/node_modules/', '\\.(kafka|browser|faults|outside)\\.test\\.ts$'],
    }),
    project('kafka', broker),
    project('faults', broker),
    project('browser'),
    project('outside'),
  ],
};
