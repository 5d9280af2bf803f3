import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** An absolute path. No shell expands a `~` that stands in `.env` or after `--flag=`, so it is expanded here. */
export const userPath = (text: string): string => resolve(text.replace(/^~(?=$|\/)/, () => homedir()));
