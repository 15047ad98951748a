import {join} from 'node:path';
import * as z from 'zod';
import {writeFile} from '../../files/write-file.ts';
import {jsonOf} from '../events.ts';
import {content, text, withInstructions, type Adapter} from './adapter.ts';

/** Some versions print each event over many lines, after this one. */
const EVENT_MARK = '--JSON Event--';

const outcome = z.object({content, is_error: z.boolean().catch(false)}).catch({content: '', is_error: false});
const streamRecord = z.discriminatedUnion('kind', [
  z.object({kind: z.literal('MessageEvent'), source: z.literal('agent'), llm_message: z.object({content})}),
  z.object({kind: z.literal('ActionEvent'), tool_call_id: text, tool_name: text, action: z.unknown().optional()}),
  z.object({kind: z.literal('ObservationEvent'), tool_call_id: text, observation: outcome}),
  z.object({kind: z.literal('AgentErrorEvent'), tool_call_id: text, error: text}),
  z.object({kind: z.literal('ConversationErrorEvent'), code: text, detail: text}),
]);

/** It has no trial, since even that would run with every action approved. */
export const openhands: Adapter = {
  program: {name: 'openhands', install: 'uv tool install openhands --python 3.12'},
  logIn: 'Run `openhands` once, and set its model and key.',

  plan(launch) {
    if (launch.permissions !== 'bypass') {
      const why =
        "OpenHands' headless mode approves every action, so its role's profile must say `permissions: bypass`";
      return Promise.reject(new Error(why));
    }
    const task = join(launch.runFolder, 'task.txt');
    writeFile(task, withInstructions(launch));
    const argv = ['openhands', '--headless', '--json', '--file', task, ...launch.args];
    if (!launch.model) return Promise.resolve({argv, input: ''});
    return Promise.resolve({
      argv: [...argv, '--override-with-envs'],
      input: '',
      environment: {LLM_MODEL: launch.model},
    });
  },

  follow({tool, narrator}) {
    let lines: string[] | undefined;

    function take(json: object): void {
      lines = undefined;
      const {data: record} = streamRecord.safeParse(json);
      switch (record?.kind) {
        case 'MessageEvent':
          return narrator.say('reply', record.llm_message.content);
        case 'ActionEvent':
          return narrator.callStarted(record.tool_call_id, record.tool_name, record.action);
        case 'ObservationEvent':
          return narrator.callEnded(record.tool_call_id, record.observation.content, record.observation.is_error);
        case 'AgentErrorEvent':
          return narrator.callEnded(record.tool_call_id, record.error, true);
        case 'ConversationErrorEvent':
          return void narrator.fail(`${record.code}: ${record.detail}`);
        case undefined:
          // An event of a form that Caco does not know is better shown as it is than dropped.
          if (!('kind' in json)) narrator.say('notice', JSON.stringify(json));
      }
    }

    function takeText(line: string): void {
      if (line.trim() === EVENT_MARK) return void (lines = []);
      if (!lines) return narrator.say('notice', line);
      lines.push(line);
      if (line.trimEnd() === '}') take(jsonOf(lines.join('\n')) ?? {unreadable: lines.join('\n')});
    }

    tool.endInput();
    return {take, takeText};
  },
};
