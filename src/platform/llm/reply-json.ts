import {parseJson} from '../files/parse-json.ts';
import {ModelError, quoting} from './model-error.ts';

const OPENS_THOUGHTS = /^<(think|thinking|reasoning)>/i;
/** Some chat templates write the opening tag themselves. No JSON string holds a line's start or end. */
const ENDS_THOUGHTS = /^<\/think>|<\/think>$/m;
const FENCED = /^```\w*\s(.*)```$/s;
/** What starts data and not prose: a quoted key, a bare key that holds more data, or a list of objects. */
const OPENER = /\{\s*(?:"[^"\n]{0,200}"\s*:|'?\w{1,200}'?\s*:\s*[[{])|\[\s*\{\s*"/g;
/** As in `{"items": [...]}`, with which a model describes its reply. */
const SKETCH = /[[{:]\s*(\.\.\.|…)\s*[\]}]/;

interface Span {
  text: string;
  isClosed: boolean;
  startsLine: boolean;
}

/**
 * The JSON value of a reply, which may stand in prose, in a code fence or after the model's thoughts. In prose it is
 * known by its `keys`. Nothing is repaired, and nothing is taken from inside a broken value.
 */
export function jsonIn(reply: string, keys: readonly string[]): unknown {
  const text = withoutThoughts(reply.trim()).trim();
  if (!text) throw bad('the reply is empty');
  const whole = parseJson(FENCED.exec(text)?.[1] ?? text);
  if (whole !== undefined) return whole;

  const spans = spansIn(text).filter((span) => keys.every((key) => span.text.includes(key)));
  if (spans.some(({isClosed}) => !isClosed)) throw bad("the reply's JSON is cut short, or lacks a quote or a bracket");

  // One that is set apart is the reply, and one inside a sentence is then only talk of it.
  const apart = spans.filter(({startsLine}) => startsLine);
  const candidates = (apart.length > 0 ? apart : spans).map((span) => ({...span, parsed: parseJson(span.text)}));
  const [found, ...others] = candidates.filter(({parsed}) => parsed && hasKeys(parsed, keys));
  const broken = candidates.find(
    (each) => !each.parsed && (!found || (each.text.length > found.text.length && !SKETCH.test(each.text))),
  );
  if (broken) throw bad(quoting("the reply's JSON is malformed", broken.text));
  if (!found) throw bad(quoting('the reply does not hold the JSON that was asked for', text));
  if (others.some(({parsed}) => JSON.stringify(parsed) !== JSON.stringify(found.parsed))) {
    throw bad('the reply holds several different answers');
  }
  return found.parsed;
}

function withoutThoughts(text: string): string {
  const tag = OPENS_THOUGHTS.exec(text)?.[1];
  const end = (tag ? new RegExp(`</${tag}>`, 'i') : ENDS_THOUGHTS).exec(text);
  if (tag && !end) throw bad("the reply is cut short in the model's thoughts");
  return end ? text.slice(end.index + end[0].length) : text;
}

/** The outermost stretches that look like JSON. */
function spansIn(text: string): Span[] {
  const spans: Span[] = [];
  const opener = new RegExp(OPENER);
  for (let from = 0, found = opener.exec(text); found; found = opener.exec(text)) {
    const end = endOf(text, found.index);
    const before = text.slice(from, found.index);
    const line = before.slice(before.lastIndexOf('\n') + 1);
    const startsLine = (from === 0 || line !== before) && /^(```\w*)?$/.test(line.trim());
    spans.push({text: text.slice(found.index, end), isClosed: end !== undefined, startsLine});
    from = opener.lastIndex = end ?? text.length;
  }
  return spans;
}

function endOf(text: string, start: number): number | undefined {
  let [depth, isInString] = [0, false];
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') isInString = !isInString;
    else if (isInString) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return undefined;
}

function hasKeys(value: object, keys: readonly string[]): boolean {
  return keys.every((key) => Object.hasOwn(value, key));
}

function bad(cause: string): ModelError {
  return new ModelError('llm_bad_reply', cause, 'Ask again, or use a model that keeps to JSON.');
}
