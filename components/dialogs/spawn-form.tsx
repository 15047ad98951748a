import {Box, Text} from 'ink';
import {useMemo} from 'react';
import {useStore} from 'zustand';
import {useShallow} from 'zustand/react/shallow';
import {CHECKOUT_MEANINGS} from '../../daemon-client/checkout-text.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {formFields, type FieldName, type FormField} from '../../hooks/dialogs/spawn-draft.ts';
import {spawnStore} from '../../hooks/dialogs/spawn-form.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import type {Picture, Size, Source} from '../../hooks/screen/area.ts';
import {fit, span, toRow} from '../../hooks/screen/cells.ts';
import {optionsStore} from '../../hooks/stores/spawn-options.ts';
import {themeStore, useTheme} from '../../hooks/stores/theme.ts';
import {Dialog, useDialogRoom} from '../kit/dialog.tsx';
import {FormRow} from '../kit/form-row.tsx';
import {boxInput, lineInput} from '../kit/text-input.ts';

const WIDTH = 84;
const LABEL_WIDTH = 14;
/** What the choices of a field mean. */
const MEANINGS: Partial<Record<FieldName, Partial<Record<string, string>>>> = {
  checkout: CHECKOUT_MEANINGS,
  orchestrate: {on: 'it keeps a goal, a plan and a memory, and directs workers'},
};

function currentFields(): FormField[] {
  const {draft, bead} = spawnStore.getState();
  return formFields(draft, optionsStore.getState().options, bead);
}

export function SpawnDialog() {
  const theme = useTheme();
  const names = useStore(
    spawnStore,
    useShallow(() => currentFields().map(({name}) => name)),
  );
  const error = useStore(spawnStore, (form) => form.error);
  const bead = useStore(spawnStore, (form) => form.bead?.id);
  // The options also decide which fields there are.
  const {options, failure} = useStore(optionsStore);
  const problem = failure ?? options?.problem;
  const goalLines = Math.max(1, Math.min(4, useDialogRoom(WIDTH).height - names.length - 6));
  return (
    <Dialog title={bead ? `New agent for ${bead}` : 'New agent'} width={WIDTH}>
      {names.map((name) => (
        <Field key={name} name={name} height={name === 'goal' ? goalLines : 1} />
      ))}
      {(error ?? problem) && (
        <Box marginTop={1}>
          <Text {...(error ? theme.bad : theme.warning)}>{oneLine(error ?? problem ?? '').slice(0, 4 * WIDTH)}</Text>
        </Box>
      )}
    </Dialog>
  );
}

function Field({name, height}: {name: FieldName; height: number}) {
  const isActive = useStore(spawnStore, ({active}) => active === name);
  const source = useMemo(
    (): Source => ({watches: [spawnStore, optionsStore], paint: (size) => paintValue(name, size)}),
    [name],
  );
  const activate = () => spawnStore.setState({active: name});
  return <FormRow label={name} labelWidth={LABEL_WIDTH} onClick={activate} {...{height, isActive, source}} />;
}

function paintValue(name: FieldName, size: Size): Picture {
  const [{draft, active}, theme] = [spawnStore.getState(), themeStore.getState()];
  const field = currentFields().find((candidate) => candidate.name === name);
  if (!field) return {rows: []};
  if (field.choices) return paintChoice(field, size.width);

  const {rows, cursor} =
    name === 'goal'
      ? boxInput(draft.goal, field.placeholder, size, theme)
      : lineInput([], draft[name], field.placeholder, size.width, theme);
  return {rows, cursor: active === name ? cursor : undefined};
}

function blankChoice(name: FieldName): string {
  const {options, failure} = optionsStore.getState();
  if (!options) return failure ? 'unknown' : 'loading…';
  return name === 'type' ? 'no agent CLI is installed' : 'none';
}

function paintChoice({name, placeholder}: FormField, width: number): Picture {
  const [{draft, active}, theme] = [spawnStore.getState(), themeStore.getState()];
  const value = valueOf(draft[name]) || placeholder;
  const runtime =
    name === 'type' ? optionsStore.getState().options?.runtimes.find(({type}) => type === value) : undefined;
  const text = value || blankChoice(name);
  const shown =
    active === name ? [span('‹ ', theme.accent), span(text, theme.strong), span(' ›', theme.accent)] : [span(text)];
  const missing = runtime && !runtime.installed ? [span(`  not found: ${runtime.install}`, theme.warning)] : [];
  const meaning = MEANINGS[name]?.[value];
  const hint = meaning ? [span(`  ${meaning}`, theme.muted)] : [];
  return {rows: [fit(toRow(...shown, ...missing, ...hint), width)]};
}
