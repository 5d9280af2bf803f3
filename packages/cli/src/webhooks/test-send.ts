import { messageOf } from '@hookline/core/ports/service';
import { connect } from '../client/connect.ts';
import { printAttempt } from '../deliveries/attempt.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { answer } from '../terminal/print.ts';

export async function testSend(options: CommonOptions & { event?: string; data?: string }, id: string): Promise<void> {
  const { event, data } = options;
  try {
    if (data !== undefined) JSON.parse(data);
  } catch (error) {
    throw new Failure(`--data must be JSON: ${messageOf(error)}`);
  }
  // The data goes in as it was typed, so that no digit of it is rounded.
  const members = [event && `"event":${JSON.stringify(event)}`, data && `"data":${data}`].filter(Boolean);
  const bytes = { type: 'application/json', content: Buffer.from(`{${members.join(',')}}`) };
  const attempt = await connect(options).call('testWebhook', { id, bytes });
  answer(options, attempt, () => printAttempt(attempt));
  if (attempt.code) throw new Failure(`${attempt.code}: ${attempt.reason}`);
}
