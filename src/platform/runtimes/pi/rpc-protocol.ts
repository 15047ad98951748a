import {redactKeys} from '../../guard/redact-keys.ts';
import {redactSecrets} from '../../guard/redact.ts';
import {Entries} from '../../hosts/none/entries.ts';
import type {Entry, Protocol} from '../../hosts/none/protocol.ts';
import {sameDialog} from '../../screens/dialog-key.ts';
import type {Answer, Dialog, Reading, Verdict} from '../../screens/reading.ts';
import {callText} from '../../transcripts/call-text.ts';
import {inBrief} from '../reports.ts';
import type {Trouble} from '../runtime.ts';
import {failure} from '../trouble.ts';
import {DIALOG_METHODS, dialogOf, responseTo, type UiRequest} from './rpc-dialog.ts';
import {readRecord, type RecordOf, type RpcRecord} from './rpc-records.ts';

/** Under this key, Caco's extension says what pi's own records leave out. */
const STATUS_KEY = 'caco';
const ENVELOPE = /^\[caco-([a-z]+) [\da-f]{16} from ([^\]]+)\] /;
const LONGEST_CALL = 2000;
const BODY_LENGTH = 400;
const STREAMED: Record<string, Entry['kind']> = {text_delta: 'reply', thinking_delta: 'thinking'};

/** One run of `pi --mode rpc`. */
export class PiRpc implements Protocol {
  readonly interrupt = JSON.stringify({type: 'abort'});
  readonly #entries = new Entries();
  readonly #tools = new Map<string, Entry>();
  /** The blocks of the reply that is coming in. */
  #streaming: Entry[] = [];
  #activity: 'unknown' | 'working' | 'idle' = 'unknown';
  #requests: UiRequest[] = [];
  #trouble: Trouble | undefined;

  get entries(): readonly Entry[] {
    return this.#entries.all;
  }

  take(printed: string): void {
    const line = redactSecrets(printed);
    const record = readRecord(line);
    if (record !== 'output') return record && this.#follow(record);
    if (line.trim()) this.#entries.add({kind: 'notice', text: redactKeys(line)});
  }

  summary(): string | undefined {
    return this.reading().screen === 'idle' ? JSON.stringify({type: 'caco_summary', entries: this.entries}) : undefined;
  }

  reading(): Reading {
    const request = this.#requests.at(-1);
    const dialog = request && dialogOf(request);
    const trouble = this.#trouble;
    const limited: Verdict | undefined = trouble && (trouble.kind === 'rate_limited' ? trouble.kind : 'auth_failed');
    const screen = dialog ? 'asking' : (limited ?? this.#activity);
    const evidence = dialog ? inBrief(dialog.text) : (trouble?.detail ?? `pi's stream says ${screen}`);
    // A notice is no work of the agent's.
    const latest = this.entries.findLast(({kind}) => kind !== 'notice' && kind !== 'error');
    return {
      screen,
      evidence: screen === 'unknown' ? [] : [{rule: 'rpc', text: evidence}],
      isBusy: !dialog && this.#activity === 'working',
      input: dialog || screen === 'unknown' ? 'absent' : 'empty',
      body: (latest?.output ?? latest?.text ?? '').slice(-BODY_LENGTH),
      ...(dialog && {dialog}),
    };
  }

  answer(dialog: Dialog, answer: Answer): string | undefined {
    const request = this.#requests.at(-1);
    return request && sameDialog(dialog, dialogOf(request)) ? responseTo(request, answer) : undefined;
  }

  #follow(record: RpcRecord): void {
    switch (record.type) {
      case 'caco_summary':
        for (const entry of record.entries) this.#entries.add(entry);
        if (this.#activity === 'unknown') this.#activity = 'idle';
        return;
      case 'agent_start':
        this.#activity = 'working';
        return;
      case 'agent_settled':
        this.#activity = 'idle';
        return record.aborted ? this.#note('The turn was interrupted.') : undefined;
      case 'message_update':
        return this.#stream(record.assistantMessageEvent);
      case 'message_end':
        return this.#finish(record.message);
      case 'tool_execution_start': {
        const text = callText(String(record.toolName), record.args).slice(0, LONGEST_CALL);
        return void this.#tools.set(record.toolCallId, this.#entries.add({kind: 'tool', text, status: 'running'}));
      }
      case 'tool_execution_update':
        return this.#changeTool(record.toolCallId, {output: record.partialResult.content});
      case 'tool_execution_end':
        this.#changeTool(record.toolCallId, {
          output: record.result.content,
          status: record.isError ? 'failed' : 'done',
        });
        return void this.#tools.delete(record.toolCallId);
      case 'auto_retry_start':
        return this.#note(`pi tries again, ${record.attempt} of ${record.maxAttempts}.`);
      case 'compaction_start':
        return this.#note('pi compacts the conversation.');
      case 'extension_error':
        // A prompt that pi refuses, as it does without a key, starts no turn that could end.
        if (record.event !== 'send_user_message') return this.#fault(record.error);
        this.#activity = 'idle';
        return this.#modelFault(record.error);
      case 'extension_ui_request':
        return this.#hear(record);
    }
  }

  #stream({type, delta}: RecordOf<'message_update'>['assistantMessageEvent']): void {
    this.#activity = 'working';
    const kind = STREAMED[type];
    if (!kind || !delta) return;
    const block = this.#streaming.at(-1);
    if (block?.kind === kind) this.#entries.extend(block, delta);
    else this.#streaming.push(this.#entries.add({kind, text: delta}));
  }

  #finish({role, content, stopReason, errorMessage, display}: RecordOf<'message_end'>['message']): void {
    if (role === 'user') return void this.#entries.add(promptOf(content));
    if (role === 'custom' && display) return this.#note(content);
    if (role !== 'assistant') return;

    if (content && !this.#streaming.some(({kind}) => kind === 'reply'))
      this.#entries.add({kind: 'reply', text: content});
    // A secret may have come in pieces.
    for (const block of this.#streaming.splice(0))
      this.#entries.change(block, {text: redactSecrets(block.text.trim())});
    if (stopReason === 'error') this.#modelFault(errorMessage);
    else if (stopReason !== 'aborted') this.#trouble = undefined;
  }

  #hear(request: UiRequest): void {
    const {method, statusKey, statusText: status, notifyType, message} = request;
    if (DIALOG_METHODS.includes(method)) this.#requests.push(request);
    else if (method === 'notify') return notifyType === 'error' ? this.#fault(message) : this.#note(message);
    else if (statusKey !== STATUS_KEY) return;
    else if (status === 'answered') this.#requests = [];
    else if (status === 'working' || status === 'idle') this.#activity = status;
    else if (status?.startsWith('/')) this.#entries.add({kind: 'notice', text: `› ${status}`});
  }

  #changeTool(id: string, change: Partial<Entry>): void {
    const entry = this.#tools.get(id);
    if (entry) this.#entries.change(entry, change);
  }

  #note(text: string): void {
    this.#entries.add({kind: 'notice', text});
  }

  /** A vendor may quote the key that it refused. */
  #fault(text: string): void {
    this.#entries.add({kind: 'error', text: redactKeys(text)});
  }

  #modelFault(text: string): void {
    this.#fault(text);
    this.#trouble = failure(text).trouble;
  }
}

function promptOf(content: string): Entry {
  const [envelope, kind, sender] = ENVELOPE.exec(content) ?? [];
  if (!envelope) return {kind: 'prompt', text: content.trim()};
  const from = kind === 'message' ? sender : `${kind} from ${sender}`;
  return {kind: 'prompt', text: content.slice(envelope.length).trim(), from};
}
