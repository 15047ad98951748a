import {HTTP_PROVIDERS} from '../../../src/platform/config/llm-schema.ts';
import type {Question} from '../../../src/platform/llm/ask.ts';
import {startModelServer, type ModelReply, type ModelServer} from '../../support/model-server.ts';
import {until} from '../../support/until.ts';
import {ANSWER, ANSWER_TEXT, ask, failureOf, KEY, SCHEMA} from './support.ts';

let server: ModelServer;
beforeEach(async () => (server = await startModelServer()));
afterEach(() => server.stop());

const allClosed = () => until('the connections to close', () => server.requests.every(({isClosed}) => isClosed));

describe.each(HTTP_PROVIDERS)('%s', (provider) => {
  function askWith(replies: ModelReply[], more: object = {}, question: Partial<Question> = {}) {
    server.reply(...replies);
    return ask({provider, base_url: server.url, model: 'demo', api_key_env: 'DEMO_KEY', ...more}, question);
  }
  const structuredPart = ({body}: ModelServer['requests'][number]) => body.response_format ?? body.tools;

  test('gets the texts, the schema, the key and the token limit, and answers', async () => {
    expect(await askWith([ANSWER_TEXT], {max_output_tokens: 900})).toEqual(ANSWER);

    expect(server.requests).toHaveLength(1);
    const request = server.requests[0]!;
    expect(request).toMatchObject({prompt: 'What next?', body: {model: 'demo', max_tokens: 900}});
    expect(request.system).toMatch(/^You advise an operator\./);
    expect(request.system).toContain(JSON.stringify(SCHEMA));
    expect(request.headers).toMatchObject(
      provider === 'anthropic' ? {'x-api-key': KEY} : {authorization: `Bearer ${KEY}`},
    );
    expect(structuredPart(request)).toMatchObject(
      provider === 'anthropic'
        ? [{input_schema: SCHEMA}]
        : {type: 'json_schema', json_schema: {schema: SCHEMA, strict: true}},
    );
    await allClosed();
  });

  test('JSON is found after thoughts, in prose and a fence', async () => {
    const text = `<think>Perhaps {"suggestions": []}</think>Use {braces} like so:\n\`\`\`json\n${ANSWER_TEXT}\n\`\`\`\nDone }`;
    expect(await askWith([text])).toEqual(ANSWER);
  });

  test('a reply that does not fit the schema is returned as it is', async () => {
    expect(await askWith(['{"suggestions": [7], "more": 1}'])).toEqual({suggestions: [7], more: 1});
  });

  test.each([
    [400, 'This response_format type is unavailable now'],
    [422, 'Unprocessable'],
    [500, 'Failed to parse grammar'],
  ])('a server that refuses the schema with %i is asked again without it', async (status, message) => {
    expect(await askWith([{status, message}, ANSWER_TEXT])).toEqual(ANSWER);
    expect(server.requests.map((request) => structuredPart(request) !== undefined)).toEqual([true, false]);
  });

  const page = '<!DOCTYPE html><html><head><title>Sign in</title></head><body>…</body></html>';
  test.each<[string, ModelReply, string, RegExp]>([
    ['malformed JSON', '{"suggestions": [{"name": "a"},]}', 'llm_bad_reply', /malformed/],
    ['truncated JSON', '{"suggestions": [{"name": "a"}, {"na', 'llm_bad_reply', /cut short/],
    ['the token limit', {text: '{"suggestions": [', finish: 'length'}, 'llm_bad_reply', /token limit/],
    ['prose alone', 'All is well.', 'llm_bad_reply', /does not hold the JSON.*All is well/],
    ['an empty reply', '', 'llm_bad_reply', /empty/],
    ['a refusal', {text: 'I cannot.', finish: 'refusal'}, 'llm_bad_reply', /declined.*I cannot/],
    ['429', {status: 429, message: 'Slow down'}, 'llm_rate_limited', /HTTP 429\): Slow down/],
    ['429 for a minute', {status: 429, headers: {'retry-after': '60'}}, 'llm_rate_limited', /Retry-After 60 s/],
    ['402', {status: 402, message: 'Insufficient Balance'}, 'llm_rate_limited', /Insufficient Balance/],
    ['401', {status: 401, message: 'No'}, 'llm_unauthorized', /key was refused \(HTTP 401\)/],
    ['403', {status: 403, body: ''}, 'llm_unauthorized', /HTTP 403\)$/],
    ['404', {status: 404, body: '{"error": "pull it first"}'}, 'llm_not_configured', /demo was not found.*: pull it/],
    ['500', {status: 500, message: 'Oops'}, 'llm_unavailable', /HTTP 500\): Oops/],
    ['529', {status: 529, message: 'Overloaded'}, 'llm_unavailable', /Overloaded/],
    ['502 as a page', {status: 502, body: page}, 'llm_unavailable', /an HTML page/],
    ['a page', {status: 200, body: page}, 'llm_bad_reply', /an HTML page, "Sign in"$/],
    ['no content', {status: 204, body: ''}, 'llm_bad_reply', /HTTP 204/],
    ['no choices', {status: 200, body: '{"choices": []}'}, 'llm_bad_reply', /did not answer as/],
    ['429 inside 200', {status: 200, body: '{"error": {"code": 429, "message": "Busy"}}'}, 'llm_rate_limited', /Busy/],
    ['a redirect', {status: 307, headers: {location: '/v1/messages'}}, 'llm_not_configured', /does not follow/],
    ['an endless body', {fault: 'endless'}, 'llm_bad_reply', /limit of 2 MiB/],
    ['a huge error', {status: 500, body: 'x '.repeat(2 ** 21)}, 'llm_bad_reply', /limit of 2 MiB/],
    ['a dropped connection', {fault: 'drop'}, 'llm_unavailable', /connection to http.* failed: \w/],
  ])('%s is an error after one request', async (_what, reply, code, cause) => {
    const failure = await failureOf(askWith([reply, ANSWER_TEXT]));
    expect(failure).toEqual({code, message: expect.stringMatching(cause), guidance: expect.stringMatching(/\w/)});
    expect(failure.message).toMatch(/^llm\.smart: /);
    expect(server.requests).toHaveLength(1);
    await allClosed();
  });

  test('a request that is refused with and without the schema is an error', async () => {
    const refusal = {status: 400, message: 'The prompt is too long'};
    const {code, message} = await failureOf(askWith([refusal, refusal, ANSWER_TEXT]));
    expect([code, message]).toEqual(['llm_unavailable', expect.stringContaining('The prompt is too long')]);
  });

  test('a short Retry-After is obeyed once', async () => {
    const limited = {status: 429, headers: {'retry-after': '0'}};
    expect(await askWith([limited, ANSWER_TEXT])).toEqual(ANSWER);
    expect(await failureOf(askWith([limited, limited, ANSWER_TEXT]))).toMatchObject({code: 'llm_rate_limited'});
    expect(server.requests).toHaveLength(4);
  });

  test('a Retry-After that would use up the deadline is not waited for', async () => {
    const asking = askWith([{status: 429, headers: {'retry-after': '5'}}, ANSWER_TEXT], {timeout_secs: 9});
    expect(await failureOf(asking)).toMatchObject({code: 'llm_rate_limited', guidance: 'Try again in 5 s.'});
  });

  test("the provider's words are short, plain and without keys", async () => {
    const message = `\x1b[31mNot ${KEY}\nnor sk-other0123456789. ${'Sorry. '.repeat(500)}`;
    const failure = await failureOf(askWith([{status: 401, message}]));
    expect(failure.message).toContain('Not *** nor ***');
    expect(failure.message.length).toBeLessThan(400);
    expect(failure.guidance).toBe('Check the key in DEMO_KEY.');
  });

  test('a closed port is an error', async () => {
    await server.stop();
    const {code, message} = await failureOf(askWith([]));
    expect([code, message]).toEqual(['llm_unavailable', expect.stringContaining('ECONNREFUSED')]);
  });

  test.each(['hang', 'stall'] as const)('a %s ends at the deadline', async (fault) => {
    expect(await failureOf(askWith([{fault}], {timeout_secs: 0.5}))).toMatchObject({
      code: 'llm_timeout',
      message: 'llm.smart: the model did not answer within 0.5 s',
    });
    await allClosed();
  });

  test.each(['hang', 'stall'] as const)('cancelling a %s closes the connection', async (fault) => {
    const caller = new AbortController();
    const failure = failureOf(askWith([{fault}], {}, {signal: caller.signal}));
    const request = await until('the request', () => server.requests[0]);
    expect(request.isClosed).toBe(false);

    caller.abort();
    expect(await failure).toMatchObject({code: 'llm_cancelled'});
    await allClosed();
  });

  test('a question that is already cancelled is not sent', async () => {
    const failure = await failureOf(askWith([ANSWER_TEXT], {}, {signal: AbortSignal.abort()}));
    expect([failure.code, server.requests]).toEqual(['llm_cancelled', []]);
  });
});

describe("Anthropic's structured output", () => {
  const askOf = (model: string) => ask({provider: 'anthropic', base_url: server.url, model, api_key_env: 'DEMO_KEY'});

  test('an older model answers through a tool', async () => {
    server.reply({toolInput: ANSWER});
    expect(await askOf('claude-3-haiku-20240307')).toEqual(ANSWER);
  });

  test('a tool call that the token limit cut is an error, though its JSON is whole', async () => {
    server.reply({toolInput: {suggestions: []}, finish: 'length'});
    expect((await failureOf(askOf('claude-3-haiku-20240307'))).message).toContain('token limit');
  });

  test('a newer model is given the schema as its output format', async () => {
    server.reply(ANSWER_TEXT);
    expect(await askOf('claude-sonnet-4-5')).toEqual(ANSWER);
    expect(server.requests[0]?.body).toMatchObject({output_config: {format: {type: 'json_schema'}}});
    expect(server.requests[0]?.body.tools).toBeUndefined();
  });
});
