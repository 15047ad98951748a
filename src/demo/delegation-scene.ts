import {check, commit, type Deed, type Scene} from './scenes.ts';

/** The definitions that the parent names. Each is played by the same script. */
export const DEFINITIONS = {
  scout: 'Reads, and reports what it finds.',
  builder: 'Makes one change, with a test.',
};

const SLEEP: Deed = {run: "caco agi sleep --until timer --seconds 1800 --note 'the next check of the lamps'"};

const tick = (task: string): Deed => ({edit: '.pi/agi/plan.md', from: `[ ] ${task}`, to: `[x] ${task}`});

function report(done: string, files: string, verified: string): Deed {
  const sections = {
    'What was done': done,
    'Files changed': files,
    'Verification level': verified,
    'Blockers and risks': 'None.',
    'Remaining work': 'None.',
  };
  return {
    report: Object.entries(sections)
      .map(([heading, text]) => `## ${heading}\n${text}\n`)
      .join('\n'),
  };
}

const scout: Scene = {
  name: 'find-uses',
  goal: 'List what reads src/stations.js',
  paceMs: 1500,
  steps: [
    {run: 'git grep -l stations -- src test'},
    report('Nothing depends on the order of the stations, so codes can be kept by name.', 'None.', 'A search.'),
  ],
};

const builder: Scene = {
  name: 'write-codes',
  goal: 'Add src/codes.js with a light code for each station',
  paceMs: 1500,
  steps: [
    {say: 'Charts write a code in two ways, so I will ask.'},
    {run: "caco agent ask --question 'Short codes such as Fl 5s, or whole words?'"},
    {hear: /./},
    {append: 'src/codes.js', text: "export const codes = {'North Point': 'Fl 5s', 'Gull Rock': 'Oc 8s'};\n"},
    {
      append: 'test/codes.js',
      text: "import assert from 'node:assert';\nimport {codes} from '../src/codes.js';\n\nassert.ok(codes['Gull Rock']);\n",
    },
    check,
    report('The stations have light codes.', '- src/codes.js\n- test/codes.js', '`node check.js` passes.'),
  ],
};

const progress = (text: string): Deed => ({run: `caco agent status set '${text}'`});

const verifier: Scene = {
  name: 'verify',
  goal: 'See that every station has a code, and mend what is missing',
  paceMs: 1500,
  steps: [
    progress('Comparing the codes with the stations'),
    {say: 'South Point has none.'},
    {edit: 'src/codes.js', from: "'Oc 8s'", to: "'Oc 8s', 'South Point': 'Iso 4s'"},
    progress('Gave South Point its code'),
    check,
    {report: 'South Point had no code, and now has one. The tests pass.\n'},
  ],
};

const spawn = (definition: keyof typeof DEFINITIONS, {name, goal}: Scene): Deed => ({
  run: `caco herd spawn --definition ${definition} --name ${name} --task '${goal}' >/dev/null`,
});
const outcomeOf = ({name}: Scene, outcome: string) => ({hear: new RegExp(`^.*${name}.*\\b(${outcome})\\b`, 'm')});

export const orchestratorScene: Scene = {
  name: 'light-codes',
  goal: 'Give each station its light code, and keep the codes true',
  paceMs: 600,
  steps: [
    {say: 'This is a long job, so I will write down the goal and a plan.'},
    {append: '.pi/agi/goal.md', text: 'Each station has the code of its light, as a chart shows it.\n'},
    {
      append: '.pi/agi/plan.md',
      text: '- [ ] Have the codes written\n- [ ] Have them verified\n- [ ] Check the lamps every half hour\n',
    },
    spawn('scout', scout),
    spawn('builder', builder),
    outcomeOf(builder, 'blocked|done'),
    {append: '.pi/agi/memory/index.md', text: '- Codes are short, as on a chart.\n'},
    {run: `caco herd reply ${builder.name} --text 'Short codes' >/dev/null`},
    outcomeOf(scout, 'done'),
    outcomeOf(builder, 'done'),
    {run: `caco herd take ${builder.name}`},
    tick('Have the codes written'),
    {run: `caco agi delegate --name ${verifier.name} --profile verify --prompt '${verifier.goal}'`},
    {hear: /caco-wake/},
    {append: '.pi/agi/notes/south-point.md', text: '# South Point was left out at first\n'},
    tick('Have them verified'),
    commit('Give each station its light code'),
    {run: "caco agi note --text 'The codes are written and verified'"},
    SLEEP,
  ],
};

/** A child's goal is its task, within a contract. */
export const delegatedScenes = [scout, builder, verifier];

export function stepsAfterWake(): Deed[] {
  return [{say: 'The lamps still match their codes.'}, SLEEP];
}
