import {redactKeys} from '../../guard/redact-keys.ts';
import {findProgram} from '../../process/find-program.ts';
import type {Following} from '../adapters/adapter.ts';
import {adapters, type AdaptedTool} from '../adapters/index.ts';
import {jsonOf, turnOrder} from '../events.ts';
import type {Turn, TurnFailure} from '../turn-files.ts';
import {Narrator} from './narrator.ts';
import {ToolProcess, type Surroundings} from './tool-process.ts';

const LAST_ERROR_LINES = 3;

interface Needs extends Surroundings, Pick<Following, 'report'> {
  /** The daemon's lines. */
  orders?: {on(event: 'line', listener: (line: string) => void): unknown};
  print: (line: string) => void;
  onTrouble?: (trouble: TurnFailure | undefined) => void;
}

/** Runs a tool until its turn is over. Resolves to why the turn failed, if it did. */
export async function runTurn(turn: Turn & {tool: AdaptedTool}, needs: Needs): Promise<TurnFailure | undefined> {
  const adapter = adapters[turn.tool];
  const {name, install} = adapter.program;
  const narrator = new Narrator({...needs, isPlain: adapter.isReadByDaemon});
  if (!findProgram(name, needs.environment)) {
    return narrator.fail(`${name} is not on PATH; install it with \`${install}\``, 'error');
  }

  const tool = new ToolProcess(turn.argv, needs);
  const follower = adapter.follow({...turn, tool, narrator, report: needs.report});
  const lastErrors: string[] = [];
  tool.on('output', (line) => {
    narrator.showProgress();
    const record = jsonOf(line);
    if (adapter.isReadByDaemon) needs.print(line);
    if (record) follower.take(record);
    else if (follower.takeText) follower.takeText(line);
    else if (!adapter.isReadByDaemon) narrator.say('notice', redactKeys(line));
  });
  tool.on('complaint', (line) => {
    if (!line.trim() || follower.takeComplaint?.(line)) return;
    needs.print(line);
    lastErrors.splice(0, lastErrors.push(line) - LAST_ERROR_LINES);
  });
  needs.orders?.on('line', (line) => {
    const record = jsonOf(line);
    const {data: order} = turnOrder.safeParse(record);
    if (order?.type === 'answer') return narrator.hear(order.id, order.answer);
    if (order?.type !== 'abort') return record && adapter.isReadByDaemon ? tool.send(record) : undefined;
    narrator.fail('the turn was interrupted', 'error');
    follower.interrupt?.();
    tool.stop({isAsked: Boolean(follower.interrupt)});
  });

  try {
    const {code, ending} = await tool.ended;
    follower.end?.();
    if (narrator.failure || (code === 0 && tool.isInputOver)) return narrator.failure;
    const said = lastErrors.join(' ');
    const early = code === 0 ? ' before its turn was over' : '';
    const kind = adapter.exitCodes?.[code ?? 0] ?? narrator.kindOf(said);
    return narrator.fail(`${name} ${ending}${early}${said && `: ${said}`}`, kind);
  } catch (error) {
    return narrator.fail(`${name} could not start: ${(error as Error).message}`, 'error');
  }
}
