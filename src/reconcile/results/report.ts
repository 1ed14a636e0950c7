import type { Attachment } from '../../files/write/output.js';
import type { Outcome } from '../../steps/job.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import type { ReconcileSettings } from '../settings.js';
import type { ReconcileSummary } from './index.js';

/** The page to send to someone who will not open the tables. */
export function reconciliationReport(
  home: Home,
  run: Run<ReconcileSettings>,
  outcome: Outcome<ReconcileSummary>,
): Attachment {
  return {
    name: 'report.html',
    async render() {
      const { reportPage } = await import('../../files/write/report-page.js');
      const { reportContent } = await import('./report-content.js');
      return reportPage(reportContent(home, run, outcome));
    },
  };
}
