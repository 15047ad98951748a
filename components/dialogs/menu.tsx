import {Box, Text} from 'ink';
import SelectInput from 'ink-select-input';
import {useStore} from 'zustand';
import {oneLine} from '../../daemon-client/text.ts';
import {choose, menuStore} from '../../hooks/dialogs/menu.ts';
import {useTheme} from '../../hooks/stores/theme.ts';
import {Dialog, useDialogRoom} from '../kit/dialog.tsx';
import {Region} from '../kit/region.tsx';
import {ScrolledText} from '../kit/scrolled-text.tsx';

export function MenuDialog() {
  const {title, lines, content, items, index, width: wanted} = useStore(menuStore);
  const choices = items.map(({label}) => ({label, value: label}));
  const width = wanted ?? (content ? 78 : 66);
  const room = useDialogRoom(width);
  return (
    <Dialog title={title} width={width}>
      <Box flexDirection="column" marginBottom={1}>
        {content && <ScrolledText room={{...room, height: Math.max(2, room.height - items.length - 2)}} />}
        {lines.map((line, position) => (
          <Text key={position}>{oneLine(line) || ' '}</Text>
        ))}
      </Box>
      {/* The input router moves the selection, so that keys typed ahead count and no digit chooses anything. */}
      <SelectInput
        key={index}
        items={choices}
        initialIndex={index}
        isFocused={false}
        indicatorComponent={Indicator}
        itemComponent={Item}
      />
    </Dialog>
  );
}

function Indicator({isSelected}: {isSelected?: boolean}) {
  return <Text {...useTheme().accent}>{isSelected ? '❯ ' : '  '}</Text>;
}

function Item({label, isSelected}: {label: string; isSelected?: boolean}) {
  const theme = useTheme();
  const {items, isDangerous} = useStore(menuStore);
  const item = items.find((candidate) => candidate.label === label);
  const tone = isDangerous && item?.run ? theme.bad : isSelected && theme.accent;
  return (
    <Region onClick={() => choose(item)} gap={2}>
      <Text {...tone} bold={isSelected} wrap="truncate">
        {label}
      </Text>
      <Box flexShrink={0}>
        <Text {...theme.muted}>{item?.key}</Text>
      </Box>
    </Region>
  );
}
