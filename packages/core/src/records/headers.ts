/** A record's headers as they are read. Of a repeated name, the last value. */
export type RecordHeaders = Readonly<Record<string, Buffer | undefined>>;

export const headerText = (headers: RecordHeaders, name: string): string | undefined => headers[name]?.toString();
