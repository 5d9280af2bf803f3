import { describeDelivery } from './end-to-end.ts';

describeDelivery('embedded', {
  publishLines: (hookline, lines) => hookline.api.publish(lines),
  async inspect(hookline, failing) {
    const letters = await hookline.api.all('dlq');
    expect(letters.map(({ eventId }) => eventId).sort()).toEqual(failing.map(({ id }) => id).sort());
  },
});
