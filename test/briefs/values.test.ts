import { expect, test } from 'vitest';
import { unsupported, valuesIn, vouchedBy } from '../../src/proposals/checks/values.ts';

const unsourced = (claim, source) => unsupported(valuesIn(claim), vouchedBy(source));

test.each([
  ['at least 60 dBA', 'audible at 60dBa'],
  ['60 dB(A) to 80 dBA', 'audible at 60-80 dBa'],
  ['within 5 seconds', 'within 5 s'],
  ['a 48-hour run', 'for 48 hours'],
  ['0.50 ml', 'up to 0.5 mL'],
  ['0,5 mL', 'up to .5 mL'],
  ['10000 events', 'its latest 10,000 events'],
  ['1 000 mL/h', '1000 mL per hour'],
  ['100 uL', '100 µL'],
  ['+/- 5 %', '±5%'],
  ['20 cmH2O', 'from 0 - 20 cm H2O'],
  ['at 500 mmHg and 300 mmHg', 'a threshold (300, 500 or 750 mmHg)'],
  ['at 10 °C and 40°C', 'at 10 to 40 °C'],
  ['80 L/min', '80 lpm'],
  ['per IEC 60601-1-8', 'EN IEC 60601-1-8:2006 applies'],
  ['per ISO 80601-2-12', 'as outlined in 80601-2-12'],
  ['10 pumps', 'sampleSize: 10 pumps'],
  ['1. Start the pump.\n2. Repeat step 1 a second time.\n3) Record it as in Table 4.', ''],
  ['See DI-014, RW-SYS-016, SRS5.12.2.1 and O2 or FiO2.', ''],
  ['Step 2 records it, as in version 3.1, on 1/2/2030.', ''],
  ['within TBD s', ''],
])('%j is sourced by %j', (claim, source) => {
  expect(unsourced(claim, source)).toEqual([]);
});

test.each([
  ['5 mL', 'up to 0.5 mL', '5 mL'],
  ['0.5 mL', 'up to 5 mL', '0.5 mL'],
  ['5 mL', '25 mL', '5 mL'],
  ['5 mL', '5 mL/h', '5 mL'],
  ['within 5 s', 'within 5 min', '5 s'],
  ['60 dB', '60 dBA', '60 dB'],
  ['±5%', 'at most 5%', '±5%'],
  ['down to -20 °C', 'at 20 °C', '-20 °C'],
  ['from 10 to 45 °C', '10 to 40 °C', '10 to 45 °C'],
  ['within 14 s', 'DI-014 says so', '14 s'],
  ['no brighter than 5 cd/m²', '', '5 cd/m²'],
  ['below 2 µSv', '', '2 µSv'],
  ['per IEC 60601-1-2', 'IEC 60601-1 and IEC 60601-1-8', 'IEC 60601-1-2'],
  ['per ISO 14971:2019', 'ISO 14971', 'ISO 14971:2019'],
  ['meets IP44', 'meets IP22', 'IP44'],
  ['under 21 CFR 820.30', '', '21 CFR 820.30'],
  ['with 15 ward nurses', 'with 5 ward nurses', '15 ward nurses'],
  ['battery level 5%', 'battery level 20%', '5%'],
  ['at most 9 A', '2 A', '9 A'],
  ['100 mΩ', '100 MΩ', '100 mΩ'],
  ['at –20 °C', '20 °C', '–20 °C'],
  ['a 1/2 inch tube', '2 inch', '1/2 inch'],
  ['an SAL of 10^-3', '10^-6', '10^-3'],
  ['sampleSize: 29', '', '29'],
  ['an I:E ratio of 1:5', 'from 1:1 to 1:4', '1:5'],
])('%j is not sourced by %j', (claim, source, value) => {
  expect(unsourced(claim, source)).toEqual([value]);
});
