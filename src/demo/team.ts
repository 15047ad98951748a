import {spawnSync} from 'node:child_process';
import type {BeadDetail} from '../../daemon-client/records/bead.ts';
import {check, commit, type Deed} from './scenes.ts';

export const TEAM_PROJECT = 'harbour';

interface TeamScene {
  title: string;
  description: string;
  priority: number;
  label: string[];
  /** Without one, it stays in the inbox for the operator to move. */
  plan?: string;
  /** The position of the bead that must close first. */
  after?: number;
  work: Deed[];
  /** What the developer does once a test has failed. */
  repair?: Deed[];
}

const testOf = (name: string, assertions: string): Deed => ({
  append: `test/${name}.js`,
  text: `import assert from 'node:assert';\nimport * as ${name} from '../src/${name}.js';\n\n${assertions}\n`,
});

export const teamScenes: TeamScene[] = [
  {
    title: 'Charge a fee by the length of the boat',
    description: 'A night costs 3 for each metre, or part of a metre.',
    priority: 1,
    label: ['fees'],
    plan: 'One function in src/fees.js, with a test.',
    work: [
      {append: 'src/fees.js', text: 'export const nightly = (metres) => 3 * Math.ceil(metres);\n'},
      testOf('fees', 'assert.equal(fees.nightly(7.5), 24);'),
      commit('Charge by length'),
    ],
  },
  {
    title: 'Refuse a boat that is too deep for its berth',
    description: 'A yacht went aground at low water. A boat needs half a metre under its keel.',
    priority: 0,
    label: ['bug', 'safety'],
    plan: 'Compare the draught with the depth, in src/depth.js.',
    work: [
      {append: 'src/depth.js', text: 'export const floats = (draught, depth) => draught < depth;\n'},
      testOf('depth', "assert.ok(!depth.floats(1.8, 2), 'it leaves too little under the keel');"),
      commit('Compare draught and depth'),
    ],
    repair: [
      {say: 'The tester is right: I forgot the margin.'},
      {edit: 'src/depth.js', from: 'draught < depth', to: 'draught + 0.5 <= depth'},
      commit('Leave half a metre under the keel'),
    ],
  },
  {
    title: 'Print a receipt for each stay',
    description: 'It names the boat, the nights and the total.',
    priority: 2,
    label: ['fees'],
    plan: 'Build on the nightly fee, once that has landed.',
    after: 0,
    work: [
      {
        append: 'src/receipts.js',
        text: `import {nightly} from './fees.js';

export const line = (boat, metres, nights) => \`\${boat}, \${nights} nights: \${nights * nightly(metres)}\`;
`,
      },
      testOf('receipts', "assert.equal(receipts.line('Tern', 6, 2), 'Tern, 2 nights: 36');"),
      commit('Print receipts'),
    ],
  },
  {
    title: 'Say when the office is open',
    description: 'Press m, and move this bead to dev. The team does the rest.',
    priority: 3,
    label: ['docs'],
    work: [{append: 'README.md', text: '\nThe office is open from 8 to 18.\n'}, commit('Give the opening hours')],
  },
];

const move = (queue: string, note?: string): Deed => ({
  run: `caco bd move $CACO_BEAD ${queue}${note ? ` --note '${note}'` : ''}`,
});
const record = (flags: string, text: string): Deed => ({run: `caco bd note $CACO_BEAD ${flags} '${text}'`});

function develop({id, title, history}: BeadDetail): Deed[] {
  const scene = teamScenes.find((one) => one.title === title);
  const isBack = history.some(({kind, queue}) => kind === 'moved' && queue === 'test');
  const hasFailed = history.findLast(({kind}) => kind === 'test')?.result === 'fail';
  const improvised: Deed[] = [
    {say: 'I follow a script and have no model, so I can only note that down.'},
    {append: `${id}.md`, text: `- ${title}\n`},
    commit('Note a request'),
  ];
  const steps = isBack ? hasFailed && scene?.repair : scene?.work;
  return [{say: 'I have read the bead and its history.'}, ...(steps || improvised), move('test')];
}

function test(): Deed[] {
  const passes = spawnSync(process.execPath, ['check.js']).status === 0;
  const verdict = passes
    ? [record('--result pass', 'node check.js'), move('review')]
    : [record('--result fail', 'node check.js'), move('dev', 'node check.js fails')];
  return [{say: 'I will run the tests on this commit.'}, check, ...verdict];
}

function review(): Deed[] {
  return [
    {run: 'git show --stat --oneline'},
    record('--kind approval', 'It does what the bead asks'),
    move('verified'),
  ];
}

const PARTS: Record<string, (bead: BeadDetail) => Deed[]> = {developer: develop, tester: test, reviewer: review};

/** What a scripted role does in one turn. */
export function stepsOfTurn(role: string, bead: BeadDetail | undefined): Deed[] {
  return (bead && PARTS[role]?.(bead)) ?? [{say: 'I follow a script and have no model, so I only work on beads.'}];
}
