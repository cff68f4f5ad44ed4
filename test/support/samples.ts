import { newItem, newLink, rewrite } from './mcp.ts';

/** The four requests that work on the sample project as it stands, each with a valid answer. */
export const SAMPLE_REQUESTS = [
  {
    slug: 'derive-design-input',
    item: 'UN-007',
    descriptors: [
      newItem('a', 'design-input', 'In night mode, the pump shall limit display luminance to TBD cd/m².', {
        title: 'Night dimming',
        fields: { category: 'Usability' },
      }),
      newLink('a', 'derives-from', 'UN-007'),
      newLink('DI-015', 'derives-from', 'UN-007'),
    ],
  },
  {
    slug: 'analyze-risks',
    item: 'DI-014',
    descriptors: [
      newItem('a', 'risk', 'Many small bubbles pass the sensor and add up.', {
        title: 'Accumulated air',
        fields: { hazard: 'Air in the line', harm: 'Air embolism', severity: 'critical', probability: 'remote' },
      }),
      newLink('a', 'arises-from', 'DI-014'),
    ],
  },
  {
    slug: 'generate-verification-tests',
    item: 'DO-002',
    descriptors: [
      newItem('a', 'verification-test', 'Weighs the fluid released when an occlusion is cleared.', {
        title: 'Bolus after occlusion',
        fields: { method: 'test' },
      }),
      newLink('a', 'verifies', 'DO-002'),
      newLink('a', 'verifies', 'DI-005'),
    ],
  },
  {
    slug: 'draft-risk-controls',
    item: 'RI-004',
    descriptors: [
      newItem('c', 'risk-control', 'A paused pump calls the nurse back.', {
        title: 'Pause reminder',
        fields: { tier: 'protective-measure' },
      }),
      newItem('i', 'design-input', 'The pump shall raise an alarm when it has been paused for TBD min.', {
        title: 'Pause alarm',
      }),
      newLink('c', 'mitigates', 'RI-004'),
      newLink('i', 'implements', 'c'),
      rewrite('RI-004', { fields: { residualSeverity: 'serious', residualProbability: 'remote' } }),
    ],
  },
];
