# The sample project: a fictional infusion pump. Its gaps are deliberate, and its values are not design guidance.
key: demo
name: Aster infusion pump

context:
  intendedUse: >-
    Sample data about a fictional product. The Aster is a single-channel volumetric infusion pump for the intravenous
    delivery of fluids and medicines to adults and children over 10 kg, on prescription, using its dedicated
    administration set. It is not for epidural or neonatal use, or for blood products.
  users: Registered nurses program and attend the pump. Pharmacists maintain its drug library. Biomedical technicians service it.
  environment: >-
    General wards, intensive care and transport within a hospital, at 10 to 40 °C. Wards are dim at night and have
    background noise of up to 55 dBA. One nurse may look after several rooms.
  standards:
    - IEC 60601-1 (basic safety)
    - IEC 60601-2-24 (infusion pumps)
    - IEC 60601-1-8 (alarm systems)
    - IEC 62304 (software life cycle)
    - IEC 62366-1 (usability engineering)
    - ISO 14971 (risk management)
  glossary:
    - {
        term: Administration set,
        meaning: The single-use tubing that carries fluid from the bag through the pump to the patient.,
      }
    - { term: Bolus, meaning: "A volume delivered over a short time, whether intended or not." }
    - {
        term: Drug library,
        meaning: The pharmacy's list of medicines with their concentrations and dose limits for each care area.,
      }
    - { term: Free flow, meaning: Uncontrolled flow to the patient under gravity. }
    - { term: Hard limit, meaning: A dose limit that the user cannot override. }
    - { term: Soft limit, meaning: A dose limit that the user can override after confirming. }
    - { term: KVO, meaning: Keep vein open. A low rate that keeps the catheter clear after an infusion ends. }
    - {
        term: Occlusion,
        meaning: "A blockage of the line, either upstream (bag side) or downstream (patient side) of the pump.",
      }
    - { term: VTBI, meaning: Volume to be infused. }
  matrixConfirmed: true

# Each item's type follows from the prefix of its number.
items:
  UN-001:
    title: Deliver the prescribed dose
    description: The nurse needs the patient to receive the prescribed amount of medicine at the prescribed rate, so that the therapy works and does no harm.
    fields: { userGroup: Nurses, useEnvironment: All care areas, source: Ward observation study }
  UN-002:
    title: Know when delivery is interrupted
    description: The nurse needs to learn that the medicine is no longer reaching the patient in time to act, even when out of the room.
    fields: { userGroup: Nurses, useEnvironment: General wards with the door closed, source: Ward observation study }
  UN-003:
    title: Catch programming slips
    description: The nurse needs a dangerous slip in programming to be caught before it reaches the patient.
    fields:
      {
        userGroup: Nurses and pharmacists,
        useEnvironment: "All care areas, with frequent interruptions",
        source: Incident report review,
      }
  UN-004:
    title: Keep infusing during transport
    description: The nurse needs therapy to continue while the patient is moved around the hospital, including waits in imaging.
    fields: { userGroup: Nurses, useEnvironment: Corridors and lifts, source: Intensive care interviews }
  UN-005:
    title: Change the set safely
    description: The nurse needs to load and remove an administration set without the patient receiving unintended fluid or air.
    fields: { userGroup: Nurses, useEnvironment: "At the bedside, wearing gloves", source: Incident report review }
  UN-006:
    title: Reconstruct what happened
    description: After an incident, the technician needs to establish what the pump was told to do and what it did.
    fields: { userGroup: Biomedical technicians, useEnvironment: Workshop, source: Clinical engineering interviews }
  UN-007:
    title: Check an infusion at night without waking the patient
    description: >-
      On night rounds the nurse needs to see from the doorway, 3 m away, whether the infusion is running and whether it
      will soon end, without switching on the room light, and without the pump's light or sounds disturbing the patient's sleep.
    fields: { userGroup: Nurses, useEnvironment: General wards at night, source: Night shift interviews }
  UN-008:
    title: Clean between patients
    description: Ward staff need to disinfect the pump between patients with the wipes they already use, without damaging it.
    fields: { userGroup: Nurses, useEnvironment: All care areas, source: Infection control review }

  DI-001:
    title: Flow rate range
    description: The pump shall deliver at any programmed rate from 0.5 to 999 mL/h, in steps of 0.1 mL/h.
    fields:
      {
        category: performance,
        acceptanceCriteria: "Rates of 0.5 mL/h and 999 mL/h are accepted and delivered, and rates outside that range are refused.",
      }
    links: { derives-from: [UN-001] }
  DI-002:
    title: Flow accuracy
    description: The pump shall deliver within ±5% of the programmed rate, averaged over the second hour of infusion, at rates of 1 mL/h and above.
    fields:
      { category: performance, acceptanceCriteria: "Mean flow error is within ±5% at 1 mL/h, 25 mL/h and 999 mL/h." }
    links: { derives-from: [UN-001] }
  DI-003:
    title: End of infusion
    description: When the VTBI has been delivered, the pump shall continue at a KVO rate of 1 mL/h or the programmed rate, whichever is lower.
    fields: { category: functional, acceptanceCriteria: The rate changes to the KVO rate when the VTBI reaches zero. }
    links: { derives-from: [UN-001] }
  DI-004:
    title: Downstream occlusion alarm
    description: The pump shall raise a high-priority alarm within 5 min of a complete downstream occlusion at 25 mL/h.
    fields: { category: safety, acceptanceCriteria: The alarm starts within 5 min of clamping the line at 25 mL/h. }
    links: { derives-from: [UN-002], implements: [RC-002] }
  DI-005:
    title: Bolus after occlusion
    description: The pump shall limit the bolus released when a downstream occlusion is cleared to 0.5 mL.
    fields:
      {
        category: safety,
        acceptanceCriteria: No more than 0.5 mL is released after an occlusion alarm at the highest pressure setting.,
      }
    links: { derives-from: [UN-001] }
  DI-006:
    title: Alarm loudness
    description: The pump shall sound high-priority alarms at 65 dBA or more at 1 m on the default volume setting.
    fields:
      {
        category: safety,
        acceptanceCriteria: The sound pressure level is at least 65 dBA at 1 m.,
        source: IEC 60601-1-8,
      }
    links: { derives-from: [UN-002] }
  DI-007:
    title: Hard dose limits
    description: The pump shall refuse to start an infusion whose dose rate exceeds the drug library's hard limit for the selected medicine and care area.
    fields:
      {
        category: safety,
        acceptanceCriteria: A dose rate one step above the hard limit cannot be started; one at the limit can.,
      }
    links: { derives-from: [UN-003], implements: [RC-003] }
  DI-008:
    title: Soft dose limits
    description: When a programmed dose rate is outside a soft limit, the pump shall require a separate confirmation before it starts.
    fields:
      {
        category: safety,
        acceptanceCriteria: The infusion does not start until the override is confirmed on a screen that shows the limit.,
      }
    links: { derives-from: [UN-003] }
  DI-009:
    title: Battery endurance
    description: The pump shall infuse at 125 mL/h for at least 6 h on a new, fully charged battery.
    fields: { category: performance, acceptanceCriteria: Infusion continues for 6 h after mains power is removed. }
    links: { derives-from: [UN-004] }
  DI-010:
    title: Low battery warning
    description: The pump shall raise a low-priority alarm at least 30 min before the battery can no longer sustain the running infusion.
    fields: { category: safety, acceptanceCriteria: At least 30 min pass between the alarm and the end of delivery. }
    links: { derives-from: [UN-004], implements: [RC-004] }
  DI-011:
    title: Free-flow protection
    description: The administration set's clamp shall close whenever the pump door is opened, without action by the user.
    fields:
      {
        category: safety,
        acceptanceCriteria: No more than 0.1 mL flows after the door is opened with the bag 1 m above the outlet.,
      }
    links: { derives-from: [UN-005], implements: [RC-001] }
  DI-012:
    title: Event log
    description: The pump shall keep its latest 10,000 key presses, settings and alarms, each with its date and time, through a total loss of power.
    fields:
      {
        category: functional,
        acceptanceCriteria: "All 10,000 events can be read back after mains and battery have been removed.",
      }
    links: { derives-from: [UN-006] }
  DI-013:
    title: Cleaning
    description: The enclosure should be easy to clean and withstand common disinfectants, alcohol wipes etc., and the keypad shall be sealed where possible.
    fields: { category: usability }
    links: { derives-from: [UN-008] }
  DI-014:
    title: Air-in-line detection
    description: The pump shall stop infusing within 2 s of a single air bubble of 100 µL or more reaching the air sensor.
    fields:
      {
        category: safety,
        acceptanceCriteria: Delivery stops within 2 s for each 100 µL bubble introduced above the sensor.,
      }
    links: { derives-from: [UN-005] }
  DI-015:
    title: Running indicator
    description: While it is infusing, the pump shall show a green indicator that is visible from 4 m.
    fields: { category: usability, acceptanceCriteria: An observer at 4 m can tell a running pump from a stopped one. }
  DI-016:
    title: Upstream occlusion alarm
    description: The pump shall raise a high-priority alarm within TBD min of a complete upstream occlusion at 25 mL/h.
    fields: { category: safety }
    links: { derives-from: [UN-002] }
  DI-017:
    title: Keypad lock
    description: While the keypad is locked, the pump shall ignore every key except the one that pauses alarm sound.
    fields: { category: functional, acceptanceCriteria: No key changes the infusion while the keypad is locked. }
  DI-018:
    title: Ingress protection
    description: The enclosure shall meet IP22 in every mounting position given in the instructions for use.
    fields:
      {
        category: regulatory,
        acceptanceCriteria: The pump passes its functional and dielectric checks after the IP22 exposure.,
        source: IEC 60601-2-24,
      }

  DO-001:
    title: Pumping mechanism specification
    description: Defines the linear peristaltic mechanism, its stepper drive, the volume per revolution and the calibration stored at manufacture.
    fields: { kind: specification, reference: SPEC-101 }
    links: { satisfies: [DI-001, DI-002] }
  DO-002:
    title: Occlusion detection software unit
    description: >-
      Samples the downstream force sensor at 10 Hz and raises the occlusion alarm when line pressure stays above the
      selected threshold (300, 500 or 750 mmHg) for 3 s. It then reverses the motor until pressure falls below 100 mmHg.
      A sensor reading outside its valid range stops the infusion with a technical alarm.
    fields: { kind: software, reference: SW-204 }
    links: { satisfies: [DI-004, DI-005] }
  DO-003:
    title: Alarm sounder specification
    description: Defines the speaker, its backup buzzer, the alarm melodies and the volume steps.
    fields: { kind: specification, reference: SPEC-108 }
    links: { satisfies: [DI-006] }
  DO-004:
    title: Dose limit software unit
    description: Converts the programmed values to a dose rate, compares it with the drug library's limits, and blocks the start or asks for confirmation.
    fields: { kind: software, reference: SW-210 }
    links: { satisfies: [DI-007, DI-008] }
  DO-005:
    title: Battery and power specification
    description: Defines the battery pack, its charger and fuel gauge, and a power budget for 6 h of infusion at 125 mL/h.
    fields: { kind: specification, reference: SPEC-112 }
    links: { satisfies: [DI-009, DI-010] }
  DO-006:
    title: Door and clamp drawing
    description: Shows the door latch and the cam that closes the set's clamp before the pumping fingers release the tube.
    fields: { kind: drawing, reference: DWG-330 }
    links: { satisfies: [DI-011] }
  DO-007:
    title: Air sensor specification
    description: Defines the ultrasonic air sensor below the pumping mechanism, its bubble threshold and its self-test at power-on.
    fields: { kind: specification, reference: SPEC-115 }
    links: { satisfies: [DI-014] }
  DO-008:
    title: Instructions for use
    description: Covers loading the set, programming, responding to alarms, battery care and cleaning.
    fields: { kind: labelling, reference: IFU-001 }

  RI-001:
    title: Free flow when the door is opened
    description: Opening the door with the roller clamp open lets the bag run into the patient.
    fields:
      hazard: Uncontrolled flow of medicine
      sequenceOfEvents: The nurse opens the door without closing the roller clamp. The mechanism releases the tube, and fluid runs under gravity.
      hazardousSituation: The patient receives a potent medicine at many times the prescribed rate.
      harm: Fatal overdose
      severity: catastrophic
      probability: occasional
      residualSeverity: catastrophic
      residualProbability: improbable
    links: { arises-from: [UN-005] }
  RI-002:
    title: Unnoticed downstream occlusion
    description: A kinked line stops delivery while the pump appears to run.
    fields:
      hazard: Interrupted therapy
      sequenceOfEvents: The patient lies on the line. Pressure builds and no fluid passes, while the display still shows a running infusion.
      hazardousSituation: The patient goes without a medicine that supports blood pressure.
      harm: Severe hypotension with organ injury
      severity: critical
      probability: occasional
      residualSeverity: critical
      residualProbability: improbable
    links: { arises-from: [DI-002] }
  RI-003:
    title: Tenfold programming error
    description: A missed decimal point sets a rate ten times too high.
    fields:
      hazard: Excessive dose rate
      sequenceOfEvents: The nurse is interrupted while programming, misses the decimal key and starts the infusion without reading the rate back.
      hazardousSituation: The patient receives an opioid at ten times the prescribed rate.
      harm: Respiratory arrest
      severity: critical
      probability: probable
      residualSeverity: critical
      residualProbability: remote
    links: { arises-from: [DI-001] }
  RI-004:
    title: Stopped infusion is not restarted
    description: An infusion paused for a procedure stays paused, and nobody notices.
    fields:
      hazard: Interrupted therapy
      sequenceOfEvents: The nurse pauses the pump to change a bag, is called away and does not press start. The paused pump is silent and looks much like a running one.
      hazardousSituation: The patient goes without insulin or an anticoagulant for several hours.
      harm: Hyperglycaemia or thrombosis needing treatment
      severity: serious
      probability: probable
    links: { arises-from: [UN-002] }
  RI-005:
    title: Battery runs out in transport
    description: The pump shuts down away from a mains socket.
    fields:
      hazard: Interrupted therapy
      sequenceOfEvents: The pump leaves the ward partly charged, the wait in imaging is long, and the battery empties.
      hazardousSituation: A sedated patient goes without sedation away from the unit.
      harm: Agitation and self-injury needing treatment
      severity: serious
      probability: occasional
      residualSeverity: serious
      residualProbability: remote
    links: { arises-from: [DI-009] }
  RI-006:
    title: Alarm fatigue from false occlusion alarms
    description: Frequent false alarms when the patient moves lead staff to respond late to real ones.
    fields: { hazard: Interrupted therapy }
    links: { arises-from: [RC-002] }
  RI-007:
    title: Disinfectant clouds the display
    description: Repeated wiping makes the display harder to read.
    fields:
      hazard: Unreadable information
      sequenceOfEvents: Disinfectant crazes the display window over time, and the nurse has to fetch another pump.
      hazardousSituation: The start of a routine infusion is delayed.
      harm: Passing discomfort
      severity: negligible
      probability: occasional
    links: { arises-from: [DI-013] }

  RC-001:
    title: Self-closing set clamp
    description: Opening the door closes a clamp on the set before the mechanism releases the tube, so that an open line cannot arise.
    fields:
      {
        tier: inherent-safety,
        newRisks: A clamp left closed after reloading stops delivery; the occlusion alarm detects this.,
      }
    links: { mitigates: [RI-001] }
  RC-002:
    title: Occlusion alarm
    description: The pump monitors line pressure and calls the nurse when delivery is blocked.
    fields: { tier: protective-measure, newRisks: False alarms can cause alarm fatigue. }
    links: { mitigates: [RI-002] }
  RC-003:
    title: Drug library limits
    description: The pump checks each programmed dose against the pharmacy's limits and refuses one beyond a hard limit.
    fields: { tier: protective-measure, newRisks: A limit set too low can delay an urgent dose. }
    links: { mitigates: [RI-003] }
  RC-004:
    title: Low battery alarm
    description: The pump warns early enough for the nurse to reach a socket or fetch another pump.
    fields: { tier: protective-measure, newRisks: One more alarm for staff to attend to. }
    links: { mitigates: [RI-005] }
  RC-005:
    title: Charge before transport
    description: The instructions for use tell the nurse to check the remaining battery time before leaving the ward.
    fields: { tier: information-for-safety }
    links: { mitigates: [RI-005] }

  VE-001:
    title: Gravimetric flow accuracy
    description: Measures delivered flow across the rate range.
    fields:
      method: test
      steps: "1. Prime a new set with water and run it to a balance.\n2. Infuse for 2 h at each of 0.5 mL/h, 1 mL/h, 25 mL/h and 999 mL/h.\n3. Compute the mean flow over the second hour.\n4. Try to program a rate just outside each end of the range."
      acceptanceCriteria: Mean error is within ±5% at 1 mL/h and above. Rates outside the range are refused.
      sampleSize: 10 pumps
    links: { verifies: [DI-001, DI-002, DO-001] }
  VE-002:
    title: Time to occlusion alarm
    description: Measures how long a complete downstream occlusion goes unannounced.
    fields:
      method: test
      steps: "1. Infuse at 25 mL/h on the highest pressure setting.\n2. Clamp the line 1 m below the pump.\n3. Record the time until the alarm starts."
      acceptanceCriteria: A high-priority alarm starts within 5 min in every run.
      sampleSize: 10 pumps
    links: { verifies: [DI-004, RC-002] }
  VE-003:
    title: Alarm sound level
    description: Measures the high-priority alarm on the default volume setting.
    fields:
      method: test
      steps: "1. Place the pump in a quiet room, on battery.\n2. Provoke a high-priority alarm.\n3. Measure the A-weighted level at 1 m on each side."
      acceptanceCriteria: Every reading is at least 65 dBA.
      sampleSize: 5 pumps
    links: { verifies: [DI-006, DO-003] }
  VE-004:
    title: Dose limit boundaries
    description: Exercises hard and soft limits at their boundaries.
    fields:
      method: test
      steps: "1. Load a test drug library.\n2. For each dosing unit, program one step below, at and one step above each limit.\n3. Record whether the infusion starts, asks for confirmation or is refused."
      acceptanceCriteria: Every dose above a hard limit is refused, and every dose outside a soft limit needs confirmation.
      sampleSize: 1 pump for each software release
    links: { verifies: [DI-007, DI-008, DO-004, RC-003] }
  VE-005:
    title: Battery endurance and warning
    description: Runs a new battery from full to empty.
    fields:
      method: test
      steps: "1. Charge fully and remove mains power.\n2. Infuse at 125 mL/h.\n3. Confirm that delivery continues at 6 h.\n4. Record when the low battery alarm starts and when delivery ends."
      acceptanceCriteria: Delivery lasts at least 6 h, and the alarm precedes its end by at least 30 min.
      sampleSize: 10 pumps
    links: { verifies: [DI-009, DI-010, DO-005, RC-004] }
  VE-006:
    title: Flow on opening the door
    description: Recreates the door being opened with the roller clamp left open.
    fields:
      method: test
      steps: "1. Hang the bag 1 m above the outlet and leave the roller clamp open.\n2. Open the door slowly, then quickly, and remove the set.\n3. Weigh what flows out each time."
      acceptanceCriteria: No more than 0.1 mL flows in any run.
      sampleSize: 30 sets
    links: { verifies: [DI-011, DO-006, RC-001], verifies-effectiveness: [RC-001] }
  VE-007:
    title: Event log retention
    description: Fills the log and removes all power.
    fields:
      method: demonstration
      steps: "1. Generate more than 10,000 events by script.\n2. Remove mains and battery.\n3. Restore power and export the log."
      acceptanceCriteria: "The latest 10,000 events are present, in order, with their dates and times."
      sampleSize: 1 pump for each software release
    links: { verifies: [DI-012] }

  VA-001:
    title: Programming under interruption
    description: Nurses program infusions from prescriptions, some of which contain a planted tenfold error.
    fields:
      participants: 15 ward nurses and 15 intensive care nurses
      useConditions: Simulated ward, a day after standard training, with scripted interruptions
      protocol: "1. Give each participant a series of prescriptions to start.\n2. Interrupt during programming.\n3. Record use errors and close calls, and ask about their causes."
      acceptanceCriteria: No dose beyond a hard limit is started, and each use error is traced to its cause and assessed.
    links: { validates: [UN-001, UN-003], verifies-effectiveness: [RC-003] }
  VA-002:
    title: Responding to a blocked line
    description: Nurses busy in another room notice and resolve an occlusion.
    fields:
      participants: 15 ward nurses
      useConditions: Simulated ward with the door closed and recorded ward noise
      protocol: "1. Give the participant a task in the next room.\n2. Occlude the line without warning.\n3. Observe whether they notice, find the cause and resume the infusion."
      acceptanceCriteria: Every participant notices the alarm and restores delivery without help.
    links: { validates: [UN-002], verifies-effectiveness: [RC-002] }
  VA-003:
    title: Changing the set
    description: Nurses replace the administration set on a running infusion.
    fields:
      participants: 15 ward nurses
      useConditions: Simulated bedside, wearing gloves
      protocol: "1. Ask the participant to replace the set and resume the infusion.\n2. Collect any fluid or air that reaches the manikin."
      acceptanceCriteria: No participant causes free flow or infuses air.
    links: { validates: [UN-005] }

# Made after the items above are linked, which leaves some links suspect.
laterEdits:
  DI-009:
    description: The pump shall infuse at 125 mL/h for at least 8 h on a new, fully charged battery.
    fields: { acceptanceCriteria: Infusion continues for 8 h after mains power is removed. }
    reason: Transport audits showed waits in imaging longer than first assumed.
  UN-005:
    description: The nurse needs to load and remove an administration set with one hand, without the patient receiving unintended fluid or air.
    reason: Nurses were seen holding the bag or the line in their other hand.
