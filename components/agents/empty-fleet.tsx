import {Box, Text} from 'ink';
import {useStore} from 'zustand';
import {oneLine} from '../../daemon-client/text.ts';
import {actionById, keymapStore, perform} from '../../hooks/actions/index.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {optionsStore, type SpawnOptions} from '../../hooks/stores/spawn-options.ts';
import {useTheme} from '../../hooks/stores/theme.ts';
import {titleBar} from '../kit/bar.ts';
import {Panel} from '../kit/panel.tsx';
import {Region} from '../kit/region.tsx';

const title = titleBar([], (theme) => ({name: toRow(span('Agents', theme.strong)), isFocused: true}));

const OFFERS = {
  new: 'Start an agent: type a goal and press Enter',
  demo: 'Try the demo, with scripted agents and no key',
  add_project: 'Open another repository',
};

export function EmptyFleet() {
  const theme = useTheme();
  const {options, failure} = useStore(optionsStore);
  const {keysOf} = useStore(keymapStore);
  return (
    <Panel title={title} isFocused flexGrow={1} flexBasis={0}>
      <Box flexGrow={1} flexBasis={0} alignItems="center" justifyContent="center" paddingX={1} overflow="hidden">
        <Box flexDirection="column" gap={1} width={72}>
          <Text bold>No agents yet</Text>
          {options && <Findings options={options} />}
          {!options && <Text {...(failure ? theme.bad : theme.muted)}>{oneLine(failure ?? 'Loading…')}</Text>}
          <Box flexDirection="column">
            {Object.entries(OFFERS).map(([id, text]) => (
              <Region key={id} onClick={() => perform(actionById(id))} gap={2}>
                <Text {...theme.accent} bold>
                  {keysOf.get(actionById(id))?.[0] ?? ':'}
                </Text>
                <Text wrap="truncate">{text}</Text>
              </Region>
            ))}
          </Box>
        </Box>
      </Box>
    </Panel>
  );
}

function Findings({options: {project, base, problem, runtimes}}: {options: SpawnOptions}) {
  const theme = useTheme();
  return (
    <>
      {problem ? (
        <Text {...theme.warning}>{oneLine(problem)}</Text>
      ) : (
        <Text>
          Agents will work on <Text bold>{project}</Text>, each in its own checkout of{' '}
          <Text bold>{oneLine(base ?? '')}</Text>.
        </Text>
      )}
      <Box flexDirection="column">
        {runtimes.map(({type, title: name, installed, install}) => (
          <Text key={type} wrap="truncate">
            <Text {...(installed ? theme.good : theme.muted)}>{`${installed ? '✓' : '✗'} ${name.padEnd(13)}`}</Text>
            <Text {...theme.muted}>{installed ? 'found' : install}</Text>
          </Text>
        ))}
      </Box>
    </>
  );
}
