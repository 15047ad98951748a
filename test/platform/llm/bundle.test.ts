import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {execa} from 'execa';
import {HTTP_PROVIDERS} from '../../../src/platform/config/llm-schema.ts';
import {startModelServer, type ModelServer} from '../../support/model-server.ts';
import {ANSWER_TEXT, KEY, SCHEMA} from './support.ts';

let server: ModelServer;
let bystander: ModelServer;
beforeEach(async () => ([server, bystander] = await Promise.all([startModelServer(), startModelServer()])));
afterEach(() => Promise.all([server.stop(), bystander.stop()]));

const SCRIPT = `
  const [endpoint, question] = JSON.parse(process.argv[1]);
  require('./bin/load-bundle.cjs')
    .loadBundle('model-sdk')
    .then(({entry}) => entry(endpoint, {...question, signal: new AbortController().signal}))
    .then((outcome) => console.log(JSON.stringify(outcome)));`;

test.each(HTTP_PROVIDERS)('the bundle asks %s in silence, whatever the variables say', async (provider) => {
  server.reply(ANSWER_TEXT);
  // The SDK warns of a model that it does not know.
  const endpoint = {provider, url: server.url, model: 'demo', key: KEY};
  const question = {system: 'Advise.', prompt: 'What next?', schema: SCHEMA};
  const elsewhere = ['ANTHROPIC_BASE_URL', 'OPENAI_BASE_URL', 'HTTP_PROXY'].map(
    (name) => [name, bystander.url] as const,
  );

  const {stdout, stderr} = await execa(process.execPath, ['-e', SCRIPT, JSON.stringify([endpoint, question])], {
    env: Object.fromEntries(elsewhere),
    extendEnv: false,
  });
  expect({stdout, stderr}).toEqual({stdout: JSON.stringify({kind: 'reply', text: ANSWER_TEXT}), stderr: ''});
  expect([server.requests.length, bystander.requests.length]).toEqual([1, 0]);
});

test('only its own bundle holds the SDK', () => {
  const holdsSdk = (name: string) => readFileSync(join('dist', `${name}.js`), 'utf8').includes('AI_APICallError');
  expect(['model-sdk', 'daemon', 'cli', 'cockpit'].filter(holdsSdk)).toEqual(['model-sdk']);
});
