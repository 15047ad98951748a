import {Box, Text} from 'ink';
import type {Source} from '../../hooks/screen/area.ts';
import {useTheme} from '../../hooks/stores/theme.ts';
import {Region} from './region.tsx';

interface Props {
  label: string;
  labelWidth: number;
  height: number;
  isActive: boolean;
  /** Paints the value. */
  source: Source;
  onClick: () => void;
}

export function FormRow({label, labelWidth, height, isActive, source, onClick}: Props) {
  const theme = useTheme();
  return (
    <Box>
      <Region onClick={onClick} width={labelWidth} flexShrink={0}>
        <Text {...(isActive ? {...theme.accent, bold: true} : theme.muted)}>{`${isActive ? '❯' : ' '} ${label}`}</Text>
      </Region>
      <Region source={source} onClick={onClick} height={height} flexGrow={1} />
    </Box>
  );
}
