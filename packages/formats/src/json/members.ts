/** The same as protobufjs allows. */
export const DEEPEST_NESTING = 100;

/**
 * Adds a member or an element to the others. A few bytes can stand for any amount of JSON (a billion nulls, say), so
 * the size is checked as the text grows.
 */
export function withMember(others: string, member: string, maxBytes: number): string {
  if (others.length + member.length > maxBytes) throw new Error(`as JSON it is over the limit of ${maxBytes} bytes`);
  return others === '' ? member : `${others},${member}`;
}
