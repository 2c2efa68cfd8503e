const shared = {
  testEnvironment: 'node',
  transform: { '\\.ts$': ['ts-jest', { diagnostics: false }] },
  modulePathIgnorePatterns: ['<rootDir>/(dist|cdktf\\.out|\\.eks-kit)/'],
};

const project = (displayName, testMatch, ignored = []) => ({
  ...shared,
  displayName,
  testMatch: testMatch.map((glob) => `<rootDir>/${glob}`),
  testPathIgnorePatterns: ['/node_modules/', ...ignored],
});

module.exports = {
  projects: [
    project('unit', ['{test,examples}/**/*.test.ts'], ['<rootDir>/test/(integration|scenarios)/']),
    project('integration', ['test/integration/**/*.test.ts']),
    project('scenarios', ['test/scenarios/**/*.test.ts']),
  ],
};
