import {rosterLine} from '../../../daemon-client/herd-text.ts';
import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {ChildReport} from '../../../daemon-client/records/herd.ts';
import {clockTime, count, oneLine} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {indented, table} from './table.ts';

type Answer = Partial<Pick<ChildReport, 'outcome' | 'verdict' | 'findings' | 'question' | 'result'>>;

export const herdPrinters: Printers = {
  'herd.spawn': (child) =>
    lines(
      `${child.name} (${child.id}) is ${child.state}: ${child.reason}`,
      ...child.warnings.map((warning) => `warning: ${oneLine(warning)}`),
      child.outcome ? answer(child) : `\`caco herd wait ${child.id}\` gives its outcome.`,
    ),
  'herd.status': ({children, roster}) =>
    lines(
      children.length > 0 ? childTable(children) : 'No children.',
      '\nDefinitions',
      indented(roster.map((entry) => oneLine(rosterLine(entry))).join('\n') || 'none'),
    ),
  'herd.wait': answer,
  'herd.steer': ({name}) => `The message to ${name} is on its way.`,
  'herd.reply': ({name}) => `${name} has its answer, and goes on.`,
  'herd.close': (children) => lines(...children.map(({name, state}) => `${name} is ${state}.`)) || 'None was open.',
  'herd.take': ({files}) => fileList('Took', files) ?? 'It has no changes that its parent lacks.',
  'herd.report': (report) =>
    lines(
      `Task\n${indented(report.task)}\n`,
      report.log.length > 0 && `${table(report.log.map(({at, event, text}) => [clockTime(at), event, text]))}\n`,
      answer(report),
    ),
  'herd.accept': ({files}) =>
    fileList('Accepted', files) ??
    'No definition differs now. An edit that was undone at an outcome has a copy: `caco herd report CHILD` says where.',
  'pi-extension': ({path}) => path,
  'agent.result': ({verdict, findings}) => lines(`The report is saved. Its verdict is ${verdict}.`, ...findings),
  'agent.ask': () => 'The question is on its way. The answer comes as a message.',
};

function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

function fileList(verb: string, files: readonly string[]): string | undefined {
  if (files.length === 0) return undefined;
  return `${verb} ${count(files.length, 'file')}:\n${indented(files.map(oneLine).join('\n'))}`;
}

function answer({outcome, verdict, findings = [], question, result}: Answer): string {
  return lines(
    `outcome: ${outcome ?? 'none yet'}${verdict ? `, verdict: ${verdict}` : ''}`,
    ...findings.map((finding) => `finding: ${oneLine(finding)}`),
    question && `question: ${question}`,
    result && `\n${result.trimEnd()}`,
  );
}

function childTable(children: readonly Agent[]): string {
  const isMixed = new Set(children.map(({parent}) => parent)).size > 1;
  const ifMixed = (cell: string) => (isMixed ? [cell] : []);
  const rows = children.map(({id, name, parent, profile, type, state, reason, delegation}) => [
    ...[id, name, ...ifMixed(parent ?? 'operator'), profile, type, state],
    ...[delegation?.outcome ?? '-', delegation?.verdict ?? '-', delegation?.question?.slice(0, 120) ?? reason],
  ]);
  return table([
    ['ID', 'NAME', ...ifMixed('PARENT'), 'DEFINITION', 'TYPE', 'STATE', 'OUTCOME', 'VERDICT', 'REASON'],
    ...rows,
  ]);
}
