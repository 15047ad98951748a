import {Box, Text} from 'ink';
import {useMemo} from 'react';
import {useStore} from 'zustand';
import {oneLine} from '../../daemon-client/text.ts';
import type {BeadField} from '../../hooks/board/bead-draft.ts';
import {beadFields, beadFormStore} from '../../hooks/board/bead-form.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import type {Picture, Size, Source} from '../../hooks/screen/area.ts';
import {fit, span, toRow} from '../../hooks/screen/cells.ts';
import {themeStore, useTheme} from '../../hooks/stores/theme.ts';
import {Dialog, useDialogRoom} from '../kit/dialog.tsx';
import {FormRow} from '../kit/form-row.tsx';
import {boxInput, lineInput} from '../kit/text-input.ts';

const WIDTH = 84;
const LABEL_WIDTH = 15;
const MOST_DESCRIPTION_LINES = 8;
/** The borders, and room for an error. */
const OTHER_LINES = 7;

export function BeadDialog() {
  const theme = useTheme();
  const id = useStore(beadFormStore, ({bead}) => bead?.id);
  const error = useStore(beadFormStore, (form) => form.error);
  const names = beadFields().map(({name}) => name);
  const room = useDialogRoom(WIDTH);
  const lines = Math.max(1, Math.min(MOST_DESCRIPTION_LINES, room.height - names.length - OTHER_LINES));
  return (
    <Dialog title={id ? `Edit ${id}` : 'New bead'} width={WIDTH}>
      {names.map((name) => (
        <Field key={name} name={name} height={name === 'description' ? lines : 1} />
      ))}
      {error && (
        <Box marginTop={1}>
          <Text {...theme.bad}>{oneLine(error).slice(0, 3 * room.width)}</Text>
        </Box>
      )}
    </Dialog>
  );
}

function Field({name, height}: {name: BeadField; height: number}) {
  const isActive = useStore(beadFormStore, ({active}) => active === name);
  const source = useMemo((): Source => ({watches: [beadFormStore], paint: (size) => paintValue(name, size)}), [name]);
  const activate = () => beadFormStore.setState({active: name});
  return <FormRow label={name} labelWidth={LABEL_WIDTH} onClick={activate} {...{height, isActive, source}} />;
}

function paintValue(name: BeadField, size: Size): Picture {
  const [{draft, active}, theme] = [beadFormStore.getState(), themeStore.getState()];
  const {placeholder = '', choices} = beadFields().find((field) => field.name === name) ?? {};
  if (choices) {
    const text = valueOf(draft[name]) || placeholder;
    const shown =
      active === name ? [span('‹ ', theme.accent), span(text, theme.strong), span(' ›', theme.accent)] : [span(text)];
    return {
      rows: [fit(toRow(...shown, span(name === 'priority' ? '  0 is the most urgent' : '', theme.muted)), size.width)],
    };
  }
  const {rows, cursor} =
    name === 'description'
      ? boxInput(draft[name], placeholder, size, theme)
      : lineInput([], draft[name], placeholder, size.width, theme);
  return {rows, cursor: active === name ? cursor : undefined};
}
