import {placeOf, type Hit} from '../../../daemon-client/records/history.ts';
import {count} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';

export const historyPrinters: Printers = {
  search(hits) {
    if (hits.length === 0) return 'Nothing matches.';
    const width = Math.max(...hits.map((hit) => placeOf(hit).length));
    const lines = hits.flatMap((hit, index) => [
      ...(hit.agent_id === hits[index - 1]?.agent_id ? [] : ['', heading(hit)]),
      ...hitLines(hit, width),
    ]);
    const end = hits.at(-1)?.is_cut ? ['', 'The search stopped here. Narrow it, or raise --limit.'] : [];
    return [...lines.slice(1), ...end].join('\n');
  },

  'agent.replay'(exported) {
    if (!exported?.file) return exported?.text?.trimEnd() ?? '';
    const {file, source, duration_secs: seconds, lacks_start: lacksStart} = exported;
    const note = lacksStart ? ' Its start is missing, since it outgrew its limit.' : '';
    return `Wrote ${count(Math.ceil(seconds), 'second')} of its ${source} to ${file}.${note}`;
  },
};

function heading({agent_name: name, agent_id: id, project, state}: Hit): string {
  return `${name}  ${id}  ${project}  ${state}`;
}

function hitLines(hit: Hit, width: number): string[] {
  const {before, excerpt, after, omitted} = hit;
  const line = (text: string, label = '') => `  ${label.padEnd(width)}  ${text}`.trimEnd();
  return [
    ...before.map((text) => line(text)),
    line(excerpt, placeOf(hit)),
    ...after.map((text) => line(text)),
    ...(before.length + after.length > 0 ? [line('--')] : []),
    ...(omitted > 0 ? [line(`and ${omitted} earlier in its ${hit.source}`)] : []),
  ];
}
