import { DAY } from '@hookline/core';
import type { Retention } from './port.ts';

export const DEFAULT_HISTORY_RETENTION: Retention = { bodiesMs: 30 * DAY, rowsMs: 396 * DAY };
