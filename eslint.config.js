import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

const source = ['{components,daemon-client,hooks,src}/**/*.{ts,tsx}', 'scripts/**/*.ts'];

export default typescript.config(
  {ignores: ['dist', '.cache']},
  js.configs.recommended,
  {
    languageOptions: {globals: globals.node},
    // Terminal protocols are made of control characters.
    rules: {'no-control-regex': 'off', eqeqeq: 'error'},
  },
  {
    files: source,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {parserOptions: {projectService: true}},
    plugins: {'react-hooks': reactHooks},
    rules: {
      ...reactHooks.configs.recommended.rules,
      '@typescript-eslint/switch-exhaustiveness-check': ['error', {considerDefaultExhaustiveForUnions: true}],
      '@typescript-eslint/no-unused-vars': ['error', {ignoreRestSiblings: true}],
    },
  },
  {
    files: ['test/**/*.{js,ts,tsx}'],
    extends: [typescript.configs.recommended],
    languageOptions: {globals: globals.jest},
  },
);
