import {createAnthropic} from '@ai-sdk/anthropic';
import {createOpenAI} from '@ai-sdk/openai';
import {createOpenAICompatible} from '@ai-sdk/openai-compatible';
import {generateText, jsonSchema, Output, type LanguageModel} from 'ai';
import type {Endpoint} from '../endpoint.ts';
import type {Question} from '../question.ts';
import {Connection} from './connection.ts';
import type {Outcome} from './outcome.ts';

globalThis.AI_SDK_LOG_WARNINGS = false;

type Asked = Pick<Question, 'system' | 'prompt' | 'signal'> & Partial<Pick<Question, 'schema'>>;

/** Makes one request. This is a bundle of its own, so that a daemon that asks no model never loads the SDK. */
export async function entry(endpoint: Endpoint, {system, prompt, schema, signal}: Asked): Promise<Outcome> {
  const connection = new Connection();
  try {
    const {text, finishReason} = await generateText({
      model: modelAt(endpoint, connection.fetch),
      system,
      prompt,
      output: schema ? structuredText(schema) : Output.text(),
      ...(endpoint.maxOutputTokens && {maxOutputTokens: endpoint.maxOutputTokens}),
      maxRetries: 0,
      abortSignal: signal,
    });
    if (finishReason === 'length') return {kind: 'cut_short'};
    return {kind: finishReason === 'content-filter' ? 'declined' : 'reply', text};
  } catch (error) {
    if (connection.outcome) return connection.outcome;
    throw error;
  } finally {
    await connection.close();
  }
}

function modelAt(
  {provider, url: baseURL, model, key: apiKey = ''}: Endpoint,
  fetch: Connection['fetch'],
): LanguageModel {
  switch (provider) {
    case 'anthropic':
      return createAnthropic({baseURL, apiKey, fetch})(model);
    case 'openai':
      // Most proxies speak only Chat Completions, and unlike the Responses API it stores nothing by default.
      return createOpenAI({baseURL, apiKey, fetch}).chat(model);
    case 'openai-compatible':
      return createOpenAICompatible({name: 'server', baseURL, apiKey, fetch, supportsStructuredOutputs: true})(model);
  }
}

/** Asks for the schema, and leaves the reply as text, since not every server keeps to it. */
function structuredText(schema: Question['schema']): ReturnType<typeof Output.text> {
  return {...Output.text(), responseFormat: Output.object({schema: jsonSchema(schema)}).responseFormat};
}
