# Held-out adverts. The adverts are real and are not included in this repository; `source` names
# the origin of each. The CVs are fictional. All labels are model-labelled.
# The CVs are written as of January 2027. `met` and `arguable` are 1-based indices into `requirements`.

- file: la-correctional-nurse.txt
  source: bigbluey/Natural-Language-Processing-City-of-Los-Angeles-Job-Descriptions Dashboard/data/Job Bulletins/CORRECTIONAL NURSE 2317 101615.txt (up to "SELECTION PROCESS")
  gates: [["A valid Registered Nurse license"]]
  required: ["A valid Registered Nurse license", "One year of full-time paid professional nursing", "working in Correctional Care, Critical Care"]
  junk: ["You may confirm the starting salary", "each applicant is required to complete", "Applications will only be accepted on-line", "All application materials must be completed", "may close without prior notice"]
  either: ["Some positions may require a valid California", "three or more moving violations"]

- file: la-asbestos-supervisor.txt
  source: bigbluey/Natural-Language-Processing-City-of-Los-Angeles-Job-Descriptions Dashboard/data/Job Bulletins/ASBESTOS SUPERVISOR 3440 012916.txt (up to "SELECTION PROCESS")
  gates: []
  required: ["Four years of full-time paid experience", "an Asbestos Worker with the City", "maintain the certification of training"]
  junk: ["For information regarding reciprocity", "You may confirm the starting salary", "must complete the Asbestos Supervisor Qualifications Questionnaire", "Applications will only be accepted on-line", "Applications must be received by THURSDAY"]
  either: ["maintain the certification of training", "Some positions may require a valid California", "three or more moving violations", "they cannot be appointed until", "Exam Open to Current City Employees"]

- file: la-carpet-layer.txt
  source: bigbluey/Natural-Language-Processing-City-of-Los-Angeles-Job-Descriptions Dashboard/data/Job Bulletins/CARPET LAYER 3418 061915.txt (up to "SELECTION PROCESS")
  gates: [["valid California driver's license is required"]]
  required: ["three year apprenticeship as a carpet layer", "journey level rank as a carpet layer", "Four years of full-time paid experience"]
  junk: ["You may confirm the starting salary", "must be attached to the online application BEFORE", "Applicants are urged to apply early", "Applications must be received by THURSDAY", "all applicants who apply may not be tested"]
  either: ["three or more moving violations", "they cannot be appointed until", "must submit a copy of their apprenticeship certificate"]

- file: nhs-rehabilitation-staff-nurse.html
  source: stochastictalk/nhs_jobs_data data/915897507.json
  gates: [["Valid registration with the Nursing"]]
  required: ["Good leadership skills", "Able to work without supervision", "Mentorship experience and supervise junior staff", "Awareness of current professional nursing issues"]
  junk: ["is a 24-bedded rehabilitation hospital", "may be informal or detained under", "NMC Payment in full", "progress across the Staff Nurse grading", "of our services are publicly funded"]
  either: ["subject to a successful disclosure"]

- file: nhs-older-adult-staff-nurse.html
  source: stochastictalk/nhs_jobs_data data/915914980.json
  gates: []
  required: ["experienced nurses with excellent clinical skills", "able to excel in a very busy environment", "work flexibly across days, nights and weekends", "Previous acute medical experience is an advantage"]
  junk: ["shares all the excellent benefits", "excellent in house training facility", "Clinical educators are on hand to assist", "please identify which hospital you are interested in", "We will aim to contact you"]
  either: ["opportunities for band 5 Staff Nurses", "work flexibly across days, nights and weekends"]

- file: nhs-learning-disabilities-bank-nurse.html
  source: stochastictalk/nhs_jobs_data data/915927605.json
  gates: [["qualified with relevant and recent nursing experience", "not accept applications from unqualified or Student Nurses"]]
  required: ["excellent communication skills, sound clinical knowledge", "should have experience of team work", "relevant and recent nursing experience", "must be prepared to work flexible hours"]
  junk: ["Vacancies are available in both the North", "Membership of NHS pension scheme", "check your Trac account regularly", "has more than 5000 staff", "uptake their annual flu vaccination"]
  either: ["must be prepared to work flexible hours", "requires contact details for referees"]

- file: site-cdl-instructor.html
  source: jimdough/Roadmaster-Classic roadmaster_careers.php (the active listing only)
  gates: [["Valid CDL-A", "seeking experienced Class A Driver/Instructor(s)"]]
  required: ["3 years verifiable tractor trailer experience", "3 years, OTR, verifiable experience", "H.S. Diploma or GED", "excellent communication skills, both oral and written"]
  junk: ["a national private training school", "We currently need CDL Instructors at", "San Antonio, TX", "West Memphis, AR", "offering certificate programs in the field"]
  either: ["Clean MVR and Background"]

- file: site-hand-therapist.md
  source: zahrafateminia/handPhysioterapy src/components/aboutUs/TeamDescription.js (the first position, text without the JSX markup)
  gates: [["Proof of licensure as a Physical /Occupational Therapist"]]
  required: ["exceptional customer service and patient care experience", "Ability to work in a fast paced environment", "Certification in Hand Therapy Preferred", "3-5 years or Occupational / Physical Therapy experience"]
  junk: ["therapist owned and operated specialty practice", "member of the HSS Rehab Network", "offer a full benefits package", "full funding towards ASTYM certification", "send resume and cover letter"]
  either: []

- file: site-electrician.html
  source: MattHerringshaw1/N2EC client/src/components/Careers.js (JSX converted to HTML, text unchanged)
  gates: []
  required: ["knowledge of electrical systems", "understanding of electrical codes and safety procedures", "ability to troubleshoot electrical issues", "Physical fitness and ability to work"]
  junk: ["Want to join our team?", "we welcome your application", "supportive and inclusive work environment", "chance to work on a variety of projects", "part of a dynamic and growing team"]
  either: []

- file: site-communications-coordinator.md
  source: quist00/carpentries.org pages/communications-coordinator.md
  gates: []
  required: ["Degree in communications, journalism, public relations", "Experience with social media and/or blogging", "working with volunteer and/or online communities", "Experience working with Google Workspace tools", "Fluent English user"]
  junk: ["This posting is intentionally broad", "initially funded for one year", "401k with employer match", "We are an equal opportunity employer", "country in which you pay taxes"]
  either: []

- file: la-architect.txt
  source: bigbluey/Natural-Language-Processing-City-of-Los-Angeles-Job-Descriptions Dashboard/data/Job Bulletins/ARCHITECT 7925 033018.txt (up to "SELECTION PROCESS")
  gates: [["Architectural Examiners is required prior to appointment", "valid Certificate of Registration as an Architect"], ["valid California driver's license is required"]]
  required: ["Two years of full-time paid professional architectural experience", "valid Certificate of Registration as an Architect", "experience in the field of historic preservation"]
  junk: ["Please confirm the starting salary", "must list their Architect license number", "Applications will only be accepted on-line", "Applications must be received by THURSDAY", "all applicants who apply may not be tested"]
  either: ["three or more moving violations", "they cannot be appointed until", "Only persons who have the following", "You must have received a regular appointment"]
  requirements:
    - A valid Certificate of Registration as an Architect issued by the California State Board of Architectural Examiners is required prior to appointment.
    - A valid California driver's license is required.
    - One year of full-time paid experience in the field of historic preservation
    - assigns, reviews and evaluates the work of architectural employees
    - preparing, and/or supervising and reviewing the preparation of designs, plans, details, specifications, estimates, studies and reports
    - observes construction to ensure architectural integrity, and compliance with agencies having jurisdiction
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6]
      arguable: []
      text: |
        MARISOL TEAGUE, AIA
        Highland Park, Los Angeles | 323-555-0142 | mteague@example.com

        PROFILE
        Twelve years in private practice, nearly all of it on libraries, fire stations and civic landmarks. I have spent my career across the table from public clients and would now like to be one.

        PRACTICE

        Studio Lead, Oyama Brandt Partners, Pasadena
        April 2022 - present
        - Run a studio of seven designers and drafters. I hand out each week's tasks, redline their sheets before anything leaves the office and write their annual appraisals.
        - Took a 14,000 square foot branch library from first sketches through permit drawings, the project manual and three rounds of cost opinions.
        - Walk our job sites every week to confirm that what is being built matches the approved set and the conditions imposed by the building department and fire marshal, and issue field reports when it does not.
        - Wrote a feasibility report on replacing four aging recreation centers, which the client's board adopted.
        - Coordinate structural, mechanical and landscape consultants in a shared Revit model.

        Project Architect, Landmark Conservation Studio, Los Angeles
        June 2018 - March 2022, full time
        - Worked only on listed buildings, among them a 1927 movie palace, a Carnegie library and two adobe ranch houses.
        - Tested every proposed alteration against the federal rehabilitation standards and presented the findings to cultural heritage commissions.
        - Detailed terra cotta repairs, steel window restoration and concealed seismic bracing.
        - Prepared three successful applications for the federal rehabilitation tax credit.

        Designer, Fenwick Ostrander, Long Beach
        August 2014 - May 2018
        - Drew wall sections, door schedules and accessibility upgrades for school modernizations.
        - Logged submittals and answered contractors' questions under a senior colleague.
        - Built presentation models for neighborhood meetings.

        EDUCATION
        Bachelor of Architecture, Arroyo Polytechnic University, 2014. Spent the fourth year in Mexico City measuring colonial courtyards.

        CREDENTIALS
        Licensed to practice architecture in California since 2018, no. C-00417, renewed through September 2027
        Class C license from the California DMV, good until 2030, no citations
        LEED AP, Building Design and Construction

        OTHER
        Fluent in Spanish. I lead a Saturday walking tour of Broadway theaters once a month and mentor two high school students who hope to study design. I could start six weeks after an offer.
    - kind: near-miss
      outcome: fail
      met: [2]
      arguable: [5]
      text: |
        Tobias Nakagawa-Reyes
        Torrance, California
        tobias.nr@example.com / (310) 555-0177

        About me
        I am a drafter with five years of production work on apartments and retail interiors. I am quick in Revit, I keep a tidy model and I like the puzzle of making a stair fit. I am looking for a public employer where I can take on more responsibility and keep studying in the evenings.

        Where I have worked

        Drafter II, Pell and Associates, El Segundo, since September 2023
        I turn the project architect's sketches and markups into floor plans, reflected ceiling plans and interior elevations for wood-frame apartment buildings of 20 to 90 units. My supervisor sets my tasks each Monday and checks my sheets before they are issued. I keep the office library of door and window families up to date, assemble PDF sets for plan check and upload them to the city portal. The principals handle all site visits and client meetings. Last year I wrote a small Dynamo routine that renumbers rooms, which saves about a day on every project.

        CAD Technician, Brightway Store Fixtures, Gardena, November 2021 to August 2023
        Drew shelving layouts and cash wrap shop drawings for a chain of pharmacies. Converted about three hundred old AutoCAD files to the current layer standard. Made cut lists for the wood shop and corrected them when the saw operator found mistakes. Covered the front phone at lunchtime.

        Print Room Assistant, Southbay Reprographics, 2019 to 2021
        Plotted, bound and delivered drawing sets to offices around the harbor while I was at college. Looked after two large-format printers and ordered paper and toner.

        Schooling
        Associate of Science in Architectural Drafting, Dominguez Harbor College, 2021. Classes covered building materials, perspective, codes and three-dimensional modeling.

        Licenses
        California driver's license, Class C, valid to 2029.
        I am not yet licensed as an architect. I opened an NCARB record in 2026 and hope to sit my first exam division in 2028.
        Autodesk Certified Professional in Revit, 2024.

        Software
        Revit, AutoCAD, Bluebeam, SketchUp, Enscape and a little Photoshop.

        Outside work
        I build plywood furniture in my parents' garage and play bass in a surf band. I speak conversational Japanese. A portfolio of twelve sheets and two references are available on request.
    - kind: missed-condition
      outcome: fail
      met: [2, 3, 4, 5, 6]
      arguable: []
      text: |
        # Helena Przybylski
        Glendale, CA · 818-555-0136 · hprzybylski@example.com

        ## Summary
        Senior practitioner with sixteen years of public and institutional work, most of it in Chicago. Moved to Southern California in the summer of 2026 and am looking for a permanent position with a city or county.

        ## Experience

        **Consultant (self-employed), Glendale** — August 2026 to date
        * Review drawing sets remotely for my former firm.
        * Wrote a condition survey of a parish hall for its trustees.

        **Associate Principal, Dunmore Kalish, Chicago** — 2019 to July 2026
        * Directed nine architects and interns: allocated them to projects, checked their drawings and held their twice-yearly performance reviews.
        * Led design, construction documents, specifications and estimates for a police district station, two transit stations and a community college science wing.
        * Inspected work in progress every other week, rejected what departed from the design, and cleared corrections with city inspectors before occupancy.
        * Introduced a checklist for drawing coordination that lowered change orders from six percent of contract value to under three.
        * Presented to aldermen and neighborhood groups at more than forty public meetings.

        **Preservation Architect, Prairie Heritage Workshop, Oak Park** — 2013 to 2019, full time
        * Restored courthouses, field houses and churches on the National Register.
        * Applied the Secretary of the Interior's Standards to additions and window replacements, and negotiated the results with the state reviewer.
        * Wrote eleven historic structure reports.
        * Specified mortar matches and limestone patching after laboratory analysis.

        **Intern, Voss Group, Milwaukee** — 2010 to 2013
        * Measured existing clinics and drafted tenant improvements.
        * Kept the materials library and took minutes at owner meetings.

        ## Education
        Master of Architecture, Lakeshore Institute of Technology, 2010
        Bachelor of Arts in Art History, Kettle Moraine College, 2007

        ## Licenses
        * Licensed architect in Illinois (2013) and Wisconsin (2016), both current.
        * I do not hold a California architect's license. I intend to apply for reciprocity and take the supplemental examination late in 2027.
        * California driver's license, issued September 2026.

        ## Service and interests
        Served four years on a village plan commission and taught an evening seminar on masonry for two terms. I speak Polish at home, paint watercolors of storefronts and swim most mornings. References from two public owners can be supplied.
    - kind: stuffed
      outcome: fail
      met: [2]
      arguable: []
      text: |
        CHASE WINTERBOURNE
        Culver City, CA * 424-555-0109 * chase.winterbourne@example.com

        ARCHITECT TALENT | HISTORIC PRESERVATION | DESIGNS, PLANS, SPECIFICATIONS | CONSTRUCTION

        High-energy professional at the heart of the Los Angeles architectural community. I live and breathe architectural integrity, sound supervisory principles and building an effective work force, and I am ready to bring that passion to the City.

        KEYWORDS
        Certificate of Registration, California State Board of Architectural Examiners, Architectural Associate II, Secretary of the Interior's Standards, Treatment of Historic Properties, designs, plans, details, specifications, estimates, studies and reports, agencies having jurisdiction, equal employment opportunity.

        CAREER

        Senior Recruiter, Keystone Design Staffing (March 2022 - today)
        > Fill permanent and contract vacancies for forty design firms.
        > Confirm that every candidate I submit holds a valid Certificate of Registration as an Architect.
        > Placed managers who assign, review and evaluate the work of architectural employees.
        > Built a list of 300 people with full-time paid experience in historic preservation.
        > Write job postings for staff who observe construction and prepare plans and specifications.
        > Billed $610,000 in fees in 2025, second in the office.
        > Negotiate salaries, start dates and counteroffers.

        Account Executive, PlanVault Software (January 2019 - February 2022)
        > Sold subscriptions to a document storage product used for drawings, estimates, studies and reports.
        > Made sixty calls a day to office managers and principals.
        > Was the architect of a referral scheme that brought in 85 new accounts.
        > Staffed our booth at eleven trade shows and organized the customer dinners.
        > Kept the sales pipeline accurate for the Monday forecast.

        Leasing Agent, The Marlowe Lofts (July 2016 - December 2018)
        > Showed apartments in a converted historic bank building downtown.
        > Explained floor plans and lease details to prospective tenants.
        > Ran credit checks, collected deposits and handed over keys.
        > Kept occupancy above 95 percent for two straight years.
        > Hosted a rooftop mixer for residents every month.

        EDUCATION
        B.A. in Communication, Pacific Palms University, 2016. Social chair of my fraternity.
        Certificate in internet sourcing techniques, 2023.

        EXTRAS
        Valid California driver's license and my own car. Nine thousand followers on a photo account devoted to mid-century houses. I play beach volleyball twice a week and have finished three half marathons. Quick study, natural closer, available on two weeks' notice.

- file: nhs-bank-occupational-therapist.html
  source: stochastictalk/nhs_jobs_data data/915799169.json
  gates: [["Right to live and work in the UK"], ["State registered with Health Professions Council"]]
  required: ["degree or equivalent in Occupational Therapy", "clinical knowledge within the elderly care sector", "Maintain own clinical professional development", "Ensure evidence based practice is used", "understanding of the occupational clinical practices"]
  junk: ["daily temperature checks for all team members", "award winning family run company", "Call our recruitment team to enquire", "Free uniform and DBS cost refunded", "please assume that your application has been unsuccessful"]
  either: ["degree or equivalent in Occupational Therapy"]
  requirements:
    - Right to live and work in the UK
    - State registered with Health Professions Council
    - Hold a degree or equivalent in Occupational Therapy
    - an experienced Occupational Therapist with good clinical knowledge within the elderly care sector and within a rehabilitation unit
    - Maintain own clinical professional development (CPD) by keeping up to date with new trends and developments in area of work
    - Ensure evidence based practice is used to inform own clinical practice
    - To have an understanding of the occupational clinical practices and procedures within a multi-disciplinary team
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6, 7]
      arguable: []
      text: |
        Imogen Adeyemi-Clarke
        Hertford | 07700 900318 | imogen.ac@example.com
        British citizen. HCPC no. OT00582, current until October 2027.

        Personal statement
        I help people in their eighties and nineties get home after a fall, an operation or a long stay on a ward. Having reduced my hours to three days a week, I am looking for flexible shifts close to home on the other two.

        Employment

        Senior OT (Band 6), Lea Valley Community Trust, Rosewood Step-Down Ward
        May 2022 to present
        • Carry a caseload of twelve frail older inpatients on a 26-bed reablement ward, mostly after hip fracture, stroke or delirium.
        • Assess washing, dressing, transfers and kitchen tasks, and agree goals with each patient and their family.
        • Plan discharges at the daily board round with the physiotherapists, nurses, geriatrician and social worker, and present our profession's view at case conferences.
        • Visit homes ahead of discharge and order rails, commodes and profiling beds from the county store.
        • Reviewed the published trials on falls prevention and changed my home hazard assessment to match the findings and NICE guidance. Readmissions after a fall dropped by a fifth.
        • Supervise one junior colleague and two assistants.

        Rotational OT (Band 5), Stortford General Hospital
        September 2019 to April 2022
        • Completed rotations in orthopaedics, acute medicine, the stroke unit and the emergency department.
        • Screened cognition and advised on capacity assessments.
        • Ran a weekly breakfast group for patients relearning to use a kettle and toaster.
        • Taught healthcare assistants to fit slings and use standing aids.

        Care Assistant, Amwell Lodge
        Weekends, 2016 to 2019
        • Supported residents with meals and personal care while at university.

        Education
        BSc (Hons) Occupational Therapy, 2:1, University of East Mercia, 2019
        A levels in Biology, Psychology and Textiles, 2016

        Recent learning
        2026: postural management and seating, two days; national frailty conference
        2025: master's module in dementia and occupation
        I keep a reflective portfolio, attend our monthly journal club and read the college's new guidance as it appears.

        Other information
        Full driving licence and use of a car. My enhanced DBS certificate is on the update service. Away from work I keep an allotment and help at a repair café. My team lead and ward manager will both give references.
    - kind: near-miss
      outcome: fail
      met: [1]
      arguable: [5, 7]
      text: |
        CALLUM BRIDGEWATER
        Harlow, Essex
        07700 900774
        callum.bridgewater@example.com

        PROFILE
        -------
        Cheerful therapy assistant with four years in a children's service and a background in sports coaching. I am good at persuading reluctant people to have one more go. I would like to try a different setting and find out whether working with adults suits me.

        WORK
        ----
        Jan 2023 - now    Therapy Assistant (Band 3), West Essex Children's Centre
            Carry out handwriting, dressing and balance programmes that the occupational therapists have written for children aged four to eleven.
            Set up the sensory room and clean the swings and mats between appointments.
            Deliver special chairs and cutlery to schools and adjust them to the measurements I am given.
            Write a short note after each visit, which a qualified colleague countersigns.
            Book appointments, chase missing forms and keep the stock cupboard in order.
            Help to run a bicycle skills club in the Easter and summer holidays.

        Sep 2020 - Dec 2022    Learning Support Assistant, Potter Green Primary School
            Worked one to one with a boy with cerebral palsy through Years 4 and 5.
            Helped him with his walking frame, his lunch and his tablet computer.
            Took small groups for phonics and supervised the playground.
            Kept a daily diary for his parents.

        Jun 2018 - Aug 2020    Activity Coach, Stort Leisure Centre
            Taught trampolining and football to groups of up to sixteen children.
            Hosted birthday parties at weekends and covered the reception desk.
            Checked the equipment each morning and reported faults.

        QUALIFICATIONS
        --------------
        2023    Care Certificate
        2018    BTEC Level 3 Extended Diploma in Sport, Merit
        2016    Seven GCSEs, including English and Maths

        I have no degree and am not on the HCPC register. My manager has encouraged me to apply for the degree apprenticeship, and I hope to do that for the September 2028 intake.

        TRAINING
        --------
        Moving and handling, basic life support and child safeguarding, all refreshed in 2026. Makaton stages one and two.

        PERSONAL
        --------
        I was born in Chelmsford and hold a British passport. I have a clean driving licence and a small van. On Sundays I referee under-twelves football, and I am slowly restoring a narrowboat with my father. My notice period is four weeks.
    - kind: missed-condition
      outcome: fail
      met: [2, 3, 4, 5, 6, 7]
      arguable: []
      text: |
        Anjali Fernandes, Occupational Therapist
        Wellington, New Zealand
        anjali.fernandes@example.com, +64 21 555 0163

        Who I am
        I have spent eight years helping older people regain their independence after illness. My sister lives in Hertfordshire and I hope to move near her during 2027. I am a New Zealand citizen with no UK visa or permission to work there at present, so I would need an employer to sponsor me.

        Registration
        Admitted to the UK Health and Care Professions Council register in October 2026 by the international route, number OT00931. I also hold a current New Zealand practising certificate.

        Career

        Since February 2022 I have been senior occupational therapist on the older persons' rehabilitation unit at Karori Hills Hospital. The unit has thirty beds, and most patients come to us after a stroke, a fracture or pneumonia. I assess everyday tasks and cognition, retrain showering and meal preparation, and prescribe wheelchairs and pressure cushions. Twice a week I meet the doctors, nurses, physiotherapists, dietitian and social worker to set goals and discharge dates. I take patients on trial visits home and arrange ramps and rails before they leave. In 2024 I appraised the research on upper limb recovery and rebuilt my treatment sessions around the task repetition that it supports.

        From January 2019 to January 2022 I worked in the community team of Kapiti Coast Health. I saw about twenty clients a week in their own homes and in rest homes, advising on falls, fatigue and memory aids. I trained carers to use hoists, wrote funding applications for bathroom alterations and supervised three students on placement.

        As a student I spent two summers as an activities helper in a dementia day centre, where I ran baking and gardening groups.

        Study
        Bachelor of Health Science in Occupational Therapy, Southern Alps Polytechnic, 2018.
        Postgraduate Certificate in Gerontology, 2023.

        Keeping current
        I log about fifty hours of professional development a year. In 2026 that included a workshop on visual neglect, an online course on delirium and a national conference, where I showed a poster about our kitchen group.

        Beyond work
        I walk long trails, sing in a church choir and speak Konkani with my grandparents. I can be interviewed by video in the UK morning, and my referees can be reached by email.
    - kind: stuffed
      outcome: fail
      met: [1]
      arguable: []
      text: |
        ** DARREN SPILSBURY **
        Stevenage // 07700 900256 // d.spilsbury@example.com

        OCCUPATIONAL THERAPY - ELDERLY CARE - REHABILITATION - MULTI-DISCIPLINARY TEAM

        A kind, respectful and caring self-starter with nine years around the elderly care sector. Passionate about rehabilitation, safe discharge and new trends and developments. Known in every rehabilitation unit from Watford to Ware.

        CORE TERMS
        OT assessment / access visits / Health Professions Council / state registered / evidence based practice / clinical professional development (CPD) / occupational clinical practices and procedures / intermediate care / infection control / service users

        EXPERIENCE

        Territory Sales Manager, EasyRise Furniture Ltd, 2022 - present
        + Sell riser recliner chairs and adjustable beds to care homes across three counties.
        + My customers are experienced Occupational Therapists with good clinical knowledge, all state registered with the Health Professions Council.
        + Sponsor the sandwiches at multi-disciplinary team meetings in return for ten minutes on our range.
        + Hand out brochures on evidence based practice written by our marketing department.
        + Book the rooms for CPD afternoons at which clinicians hear from guest speakers.
        + Grew territory revenue from £480,000 to £730,000 in four years.
        + Prepare quotations, agree discounts and chase late invoices.

        Resourcer, Meridian Locums, 2019 - 2022
        + Telephoned Band 5 and Band 6 therapists to fill bank shifts at short notice.
        + Collected proof that each one held a degree or equivalent in Occupational Therapy.
        + Uploaded passports, references and timesheets to the agency database.
        + Won the quarterly prize for most bookings three times.
        + Took the out-of-hours phone one weekend in four.

        Showroom Assistant, Broadwater Mobility, 2017 - 2019
        + Demonstrated scooters and walking sticks to elderly clientele.
        + Took payments, arranged finance and sold extended warranties.
        + Dressed the window and counted stock every quarter.
        + Charged batteries and pumped up tyres before collection.

        EDUCATION
        BTEC National Diploma in Business, North Herts College, 2017
        Six GCSEs, 2015
        Two-day course in consultative selling, 2023

        ADDITIONAL
        UK national, living and working here all my life. Full driving licence. Confident with Salesforce, Excel and PowerPoint. I captain a pub darts team, follow Stevenage home and away and raised £2,000 for a local hospice by abseiling down a water tower. Available after one month's notice, with references from my sales director.

- file: nhs-palliative-care-consultant.html
  source: stochastictalk/nhs_jobs_data data/915824324.json
  gates: [["full registration with the GMC", "the GMC, Licence to practice"]]
  required: ["qualifications of MRCP or MRCGP", "UK CCT in Palliative Medicine", "excellent communication and interpersonal skills", "Teaching and audit / research is expected"]
  junk: ["YOU WILL NOT BE EMPLOYED BY THE NHS", "provider of all-encompassing hospice care", "members can transfer in their pension", "For an informal discussion, please contact", "Closing date for applications"]
  either: ["An enhanced DBS will be required", "UK CCT in Palliative Medicine", "qualifications of MRCP or MRCGP", "participation in the 2nd on-call rota"]
  requirements:
    - full registration with the GMC, Licence to practice
    - qualifications of MRCP or MRCGP or other recognised post graduate qualification for specialist training in Palliative Medicine
    - UK CCT in Palliative Medicine or be within the next 6 months of completion of Specialist training
    - leading the clinical care to inpatients and outpatients at the Hospice and patients in the community
    - excellent communication and interpersonal skills
    - Teaching and audit / research
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6]
      arguable: []
      text: |
        Dr Farida Whitlock
        Rochester, Kent
        f.whitlock@example.com | 07700 900441

        1. Professional standing
        Fully registered and licensed with the General Medical Council, reference 0074412. Revalidated in May 2025. Entered on the Specialist Register for palliative medicine in August 2021, on the award of my Certificate of Completion of Training.

        2. Qualifications
        Postgraduate Certificate in Medical Education, 2020
        Membership of the Royal Colleges of Physicians of the United Kingdom, 2016
        MB BS, Thameside Medical School, 2012

        3. Present appointment
        Consultant, St Aldhelm's Hospice, September 2021 onwards

        I am the senior doctor responsible for a sixteen-bed ward, two weekly symptom clinics and about 240 people cared for in their own houses or in nursing homes. I chair the weekly meeting of nurses, therapists, social workers and the chaplain, and make joint visits with general practitioners when pain or agitation proves hard to control. I give overnight advice one night in five. In 2023 I set up a breathlessness service with the local heart failure nurses, which now takes ninety referrals a year.

        Colleagues ask me to lead the hardest family meetings, including those where relatives disagree about stopping treatment. In my last feedback exercise, all 34 patients who replied gave the highest rating for listening and for explaining things clearly.

        4. Earlier posts
        2017 to 2021: Specialty Registrar, South Thames rotation, across two hospices, a cancer centre and a district hospital
        2016 to 2017: Clinical Fellow in oncology, Medway Vale Hospital
        2014 to 2016: Core Medical Trainee, Medway Vale Hospital
        2012 to 2014: Foundation Doctor, Weald General Hospital

        5. Education and scholarship
        I tutor final-year students every term, supervise two registrars and run a syringe driver study day for district nurses. I have measured our anticipatory prescribing against regional standards three times, and compliance rose from 68 to 94 per cent. I was site investigator for a trial of mouth care at the end of life and have written five peer-reviewed papers.

        6. Management
        Member of the medicines safety committee and deputy Caldicott Guardian. I wrote the business case for weekend admissions, which the trustees approved in 2024.

        7. Interests
        Sea swimming, Persian cookery and a very slow attempt to learn the cello. I am required to give three months' notice.
    - kind: near-miss
      outcome: fail
      met: [1, 2, 6]
      arguable: [5]
      text: |
        DR OWEN MACALISTER
        Dartford | owen.macalister@example.com | 07700 900695

        CAREER AIM
        I am a hospital doctor who has finished the first stage of physician training and is taking a year to decide on a specialty. Looking after dying patients on the respiratory ward has made me curious about hospice work, although I have not yet held a post in one.

        REGISTRATION AND EXAMINATIONS
        GMC: full registration with a licence to practise, no. 0078830
        MRCP(UK), completed March 2026
        Advanced Life Support provider, valid to 2028
        MBChB, University of Clydesdale, 2021

        POSTS

        Clinical Fellow in Respiratory Medicine, Darenth Park Hospital (August 2026 - present)
        - Review ward patients each morning under the direction of the consultant of the week.
        - Insert chest drains and perform ultrasound-guided pleural taps.
        - Start and adjust non-invasive ventilation.
        - See four follow-up patients in the weekly asthma clinic.
        - Refer to the hospital palliative team when symptoms are difficult.

        Internal Medicine Trainee, Kent rotation (August 2023 - August 2026)
        - Placements in cardiology, gastroenterology, renal medicine, geriatrics and intensive care.
        - Ran the acute take at night in my third year, with two juniors.
        - Led the cardiac arrest team on about thirty occasions.
        - Signed off for lumbar puncture, ascitic drainage and central lines.

        Foundation Doctor, Firth Royal Infirmary (August 2021 - August 2023)
        - Rotated through general surgery, emergency medicine, psychiatry and general practice.
        - Organised the junior doctors' rota in my second year.

        TEACHING
        I give weekly bedside teaching to third-year medical students and have run six mock clinical examinations. I wrote a short course on reading blood gases that is now part of the induction for new starters.

        AUDIT
        Completed two cycles of an audit of oxygen prescribing, which raised correct target ranges from 55 to 88 per cent. Presented the results as a poster at a regional meeting in 2025.

        NEXT STEPS
        I have not entered higher specialty training and hold no training number. I expect to apply in the autumn of 2027, and would finish no earlier than 2032.

        OUTSIDE MEDICINE
        I climb at an indoor wall twice a week, play the fiddle in a ceilidh band and volunteer as a doctor at amateur rugby matches. My fixed-term contract ends in August, but I can be released earlier by agreement.
    - kind: missed-condition
      outcome: fail
      met: [2, 3, 4, 5, 6]
      arguable: []
      text: |
        Curriculum vitae: Dr Rosalind Achterberg
        Sevenoaks, Kent. Telephone 07700 900127. Email r.achterberg@example.com

        Summary
        Palliative physician with eleven years at consultant level, returning to England after three years in Canada. I enjoy building services that let people stay where they want to be, and I am happiest with a mixture of ward, clinic and home visiting.

        Appointments

        2024-2026 | Medical Lead, Cedar Inlet Hospice, British Columbia
        Directed the medical care of twenty inpatients, an outpatient pain clinic and a home programme covering four islands. Introduced video reviews for remote households, which halved emergency transfers in the last month of life. Led a group of five family physicians and two nurse practitioners.

        2015-2023 | Consultant in Palliative Medicine, Holmesdale Hospice, Surrey
        Held overall responsibility for the fourteen-bed unit and day centre, and for the community caseload in the east of the county. Started monthly rounds in nine care homes. Shared the second on-call rota with three neighbouring hospices. Served as clinical director for the last four years, during which the service was rated outstanding.

        2011-2015 | Specialty Registrar in Palliative Medicine, Wessex
        Trained in three hospices and a teaching hospital, with attachments in chronic pain and motor neurone disease.

        2006-2011 | Foundation and general practice training, Hampshire

        Qualifications
        CCT in Palliative Medicine, United Kingdom, 2015
        MSc in Palliative Care, with distinction, 2014
        MRCGP, 2011
        BM, Solent Medical School, 2006

        Regulatory position
        I gave up my GMC registration and licence by voluntary erasure in 2024 after moving abroad, and am not currently on the UK medical register. I have not yet applied for restoration, as I am waiting for documents from the Canadian college.

        Working with patients and families
        Accredited facilitator of advanced communication skills courses since 2017. I have coached more than two hundred clinicians in breaking bad news, and was often asked to mediate when trust between a family and a ward had broken down.

        Academic work
        Honorary lecturer for six years, teaching ethics and opioid prescribing to undergraduates. Supervised twelve audits, and published eight papers, most recently on sedation at home.

        Personal
        I keep bees, row with a veterans' crew and read a great deal of detective fiction. I have a car and am free to visit at any time.
    - kind: stuffed
      outcome: fail
      met: []
      arguable: [5]
      text: |
        Giles Harcourt-Nwosu
        Senior Consultant | Palliative Care | Hospice | GMC | MRCP | CCT
        Bromley, 07700 900583, giles.hn@example.com

        >> Headline
        An experienced, motivated and dynamic Consultant with a flexible adaptable approach and a decade devoted to adult palliative care services. Inpatients, outpatients, the community and Care Homes: I cover them all.

        >> Areas of focus
        Full registration with the GMC. Licence to practice. MRCP or MRCGP. UK CCT in Palliative Medicine. Specialist training. Multi-professional team. Teaching and audit / research. Second on-call rota. Hospice at Home. High quality patient care.

        >> Roles

        Principal Recruitment Consultant, Lantern Medical Search, 2021 to date
        Head the hospice desk at an agency that supplies senior doctors to charities in the South East. I find exceptional physicians capable of leading the clinical care to inpatients and outpatients, and persuade them to move. Before any shortlist goes out I look up each doctor's full registration with the GMC and ask for copies of their MRCP and CCT certificates. I have placed 46 candidates, several of them within six months of completion of specialist training. I agree fees with chief executives, draft advertisements and arrange interview days. My billings last year were £390,000.

        Compliance Officer, Rapid Rota Locums, 2018 to 2021
        Kept the files of 500 agency doctors complete. Chased them for evidence of their licence to practise, their appraisals and their teaching and audit activity. Filled gaps in clients' on-call rotas by text message, often late on a Friday. Ordered enhanced DBS checks and recorded the results in a spreadsheet. Was named employee of the quarter twice.

        Shop Manager, Ravensbourne Hospice Trading, 2016 to 2018
        Ran a high street charity shop with eighteen volunteers. Priced donated furniture, banked the takings and raised Gift Aid sign-ups by a third. Organised a fashion show that paid for new garden benches at the hospice.

        >> Education
        BA (Hons) Events Management, 2:2, University of the South Downs, 2016
        Level 3 Certificate in Recruitment Practice, 2022
        One-day workplace first aid course, 2024

        >> Systems
        Bullhorn, LinkedIn Recruiter, Excel and Mailchimp.

        >> Spare time
        Golf, wine tasting and hospital dramas on television. I am treasurer of my residents' association and cycle from London to Brighton every June. One month's notice is required, and I would consider part time.

- file: site-service-delivery-coordinator.html
  source: Winserve Care Services vacancies page (PHP copy on GitHub, repository not identified; the advert only, without the form and layout markup)
  gates: [["must have the right to work", "unable to offer visa sponsorship", "Right to work in the UK", "DBS check and the right to work"]]
  required: ["experience in a care coordination, scheduling", "Strong organisational and time management skills", "Proficiency with care management software", "NVQ Level 3 or above in Health", "Experience supporting CQC inspection preparation"]
  junk: ["great care starts with a great team", "Mental Capacity Act and Deprivation of Liberty", "28 days annual leave", "Enhanced DBS check funded by the company", "Registered Manager / Operations Manager"]
  either: ["All roles require a DBS check", "Enhanced DBS check (can be obtained on appointment)"]
  requirements:
    - Right to work in the UK (no visa sponsorship available)
    - Previous experience in a care coordination, scheduling, or operations role within the health and social care sector
    - Strong organisational and time management skills with the ability to prioritise effectively
    - Proficiency with care management software or rostering systems
    - NVQ Level 3 or above in Health and Social Care or equivalent
    - Experience supporting CQC inspection preparation
    - Knowledge of domiciliary or supported living care environments
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6, 7]
      arguable: []
      text: |
        Oksana Birtwistle
        Pudsey, Leeds • 07700 900812 • oksana.birtwistle@example.com

        ABOUT ME
        I started out making breakfast calls on foot and now plan them for a whole branch. I know what a badly planned run feels like at seven in the morning, and I try never to give anyone one. I have indefinite leave to remain, with no restrictions on employment.

        EXPERIENCE

        Rota Lead | Aireside Home Support | June 2022 – present
        ◦ Plan 1,900 visits a week for 58 carers who look after people in their own homes.
        ◦ Build every run in Access PeoplePlanner and keep client records in Birdie. I am the person colleagues come to when either misbehaves.
        ◦ When several people ring in sick, I rank the calls by risk, cover insulin and Parkinson's medication first and move shopping trips to later. We have not missed a time-critical visit in three years.
        ◦ Publish rotas ten days ahead and have never been late with the monthly hours for payroll.
        ◦ Assembled the evidence folders, checked sixty staff files and held practice interviews before the Care Quality Commission came in 2025. The branch moved up to Good.
        ◦ Speak daily to families, district nurses and council brokers.

        Senior Support Worker | Kirkstall Independent Lives | March 2019 – May 2022
        ◦ Led shifts in a scheme of eight flats for tenants with learning disabilities.
        ◦ Wrote support plans with tenants and reviewed them every six months.
        ◦ Checked medication charts and petty cash each week.
        ◦ Showed new starters the job during their first fortnight.

        Home Carer | Aireside Home Support | October 2016 – February 2019
        ◦ Helped older clients to wash, dress and eat, making up to fourteen calls a day.
        ◦ Sat overnight with people near the end of life.

        QUALIFICATIONS
        Level 4 Diploma in Adult Care, 2024
        Level 2 Diploma in Care, 2018
        Functional Skills in English and Maths, Level 2, 2017
        Safeguarding adults for managers, refreshed November 2026

        ALSO
        I speak Ukrainian and Polish as well as English. I drive and have business insurance on my car. At weekends I teach folk dancing to children at a community centre and walk in the Dales with an elderly spaniel. I need to give four weeks' notice, and my branch manager knows that I am applying.
    - kind: near-miss
      outcome: fail
      met: [1, 3]
      arguable: [4]
      text: |
        LEE HARGREAVES
        Morley, West Yorkshire
        lee.hargreaves@example.com
        07700 900349

        Summary

        Transport planner with seven years of getting the right van to the right door. All of my working life has been in parcels and builders' supplies. I would like to use the same abilities for something that matters more to people, and I accept that I would have the care side to learn from the beginning.

        Employment history

        Transport Planner, Pennine Parcel Network, Leeds depot
        April 2022 to present

        I plan the next day's routes for 44 vans in Paragon and have them ready by six each evening without fail. When a vehicle breaks down I decide which deliveries cannot wait, share them between nearby drivers and ring the remaining customers with a new time. I juggle three phone lines, the loading bay and the daily report, and keep a running list so that nothing is dropped. On-time delivery has gone from 91 to 97 per cent since I took over. I also book services and MOTs and check agency invoices against the gate log.

        Dispatch Clerk, Calder Timber and Building Supplies
        January 2020 to March 2022

        Printed picking notes, booked crane lorries and dealt with site foremen whose bricks had not arrived. Kept the tachograph records in order for the traffic commissioner. Set up a shared spreadsheet that stopped double bookings of the yard's only flatbed. Raised credit notes for damaged goods.

        Warehouse Operative, Northgate Catalogue Returns
        September 2017 to December 2019

        Unloaded trailers, graded returned clothing and drove a reach truck. Acted as fire marshal for the late shift and helped with the annual stock count.

        Education and certificates

        Transport Manager Certificate of Professional Competence, 2023
        Level 2 Certificate in Warehousing and Storage, 2018
        A levels in Geography and Business, 2017
        Eight GCSEs, including English and Maths

        Computer skills

        Excel, including lookups and pivot tables, Outlook, Sage and vehicle tracking portals.

        Further details

        I am a British citizen and have a clean driving licence. My grandmother had carers in her last year, and I saw how much it meant to her when they came on time. I play five-a-side on Thursdays and help to marshal the local parkrun. References are available from my depot manager and a former supervisor.
    - kind: missed-condition
      outcome: fail
      met: [2, 3, 4, 5, 6, 7]
      arguable: []
      text: |
        # Tendai Mutasa

        Bradford | tendai.mutasa@example.com | 07700 900906

        ## Profile

        Care coordinator with four years in Yorkshire home care and an earlier career in hospital administration. Calm on the telephone, careful with records and used to being the first person in the office. I am looking for a role with a route into management.

        ## Work

        ### Care Coordinator, Wharfe Valley Domiciliary Care (February 2024 to now)

        - Schedule about 1,300 calls a week for 42 care workers across Shipley and Bingley.
        - Use CarePlanner all day for rostering, call monitoring and mileage, and trained three colleagues on it.
        - Sort each morning's absences, hospital discharges and complaints by urgency, and clear the list before the lunch calls begin.
        - Meet every weekly deadline for rotas, council returns and timesheets while also holding the on-call phone.
        - Prepared for our 2026 CQC inspection by auditing care plans, closing the gaps and drafting the provider information return.
        - Reduced the average number of different carers seen by each client from nine to five.

        ### Care Worker, then Field Supervisor, same company (January 2023 to January 2024)

        - Gave personal care and medication support in clients' homes.
        - Carried out spot checks and first assessments for new packages.
        - Accompanied new recruits on their first double-handed calls.

        ### Admissions Clerk, Avondale Mission Hospital, Harare (2017 to 2022)

        - Registered patients, allocated beds and submitted insurance claims.
        - Compiled monthly occupancy figures for the matron.
        - Helped to move the admissions book from paper to a database.

        ## Qualifications

        - NVQ Level 3 in Health and Social Care, 2025
        - Care Certificate, 2023
        - Diploma in Office Administration, Msasa Commercial College, 2016
        - Moving and handling trainer's course, 2024

        ## Immigration status

        My Health and Care Worker visa is tied to my present employer. I cannot take up a job with another company unless it sponsors me and issues a new certificate of sponsorship.

        ## Other

        I hold a full UK driving licence and an enhanced DBS certificate dated 2025. I speak Shona and Ndebele. On Sundays I keep the accounts for my church, and in summer I open the bowling for a village second eleven. Two references can be provided, including one from my registered manager.
    - kind: stuffed
      outcome: fail
      met: [1]
      arguable: [3, 7]
      text: |
        SAFFRON DELANEY
        Headingley, Leeds ~ 07700 900470 ~ saffron.writes@example.com

        Care Coordination ~ Scheduling ~ Operations ~ CQC ~ Rostering Systems

        A positive, solution-focused professional with a genuine passion for the care sector. Service delivery, full rota coverage and continuity of care are phrases I use every single day.

        SEARCH TERMS
        health and social care sector, care management software, rostering systems, NVQ Level 3, CQC inspection preparation, domiciliary, supported living, tendering, payroll, quality assurance, organisational and time management skills, prioritise effectively, calm under pressure

        WHAT I HAVE DONE

        Copywriter, Bright Kettle Marketing, 2023 onwards
        ~ Write web pages and social posts for the agency's clients, who include a tile importer, two dentists and a software start-up.
        ~ Wrote the article "Ten Signs You Need Care Management Software" from the client's press pack.
        ~ Wrote "CQC Inspection Preparation Made Easy", which reached the first page of search results.
        ~ Produced advertisements asking for previous experience in a care coordination, scheduling, or operations role.
        ~ Researched which words domiciliary and supported living managers type into search engines.
        ~ Raised newsletter open rates from 18 to 27 per cent with better subject lines.

        Telesales Adviser, Northern Skills Direct, 2021 to 2023
        ~ Rang about eighty people a day to sell distance learning courses.
        ~ Enrolled more than 400 customers on the NVQ Level 3 in Health and Social Care.
        ~ Read out the terms of payment plans and took card details.
        ~ Topped the sales board in five separate months.
        ~ Passed cancellations to the retention team.

        Beauty Counter Assistant, Lumley's Department Store, 2018 to 2021
        ~ Delivered consistent, high-quality service to users of our skin care range.
        ~ Drew up personal care plans involving cleanser, toner and night cream.
        ~ Wrapped gifts, filled shelves and cashed up on Saturdays.
        ~ Gave makeovers at bridal fairs.

        STUDY
        BA English and Media, Ridings University, 2021
        Online certificate in search engine optimisation, 2024

        TOOLS
        WordPress, Canva, Google Analytics and Hootsuite.

        THE REST
        Born in Wakefield and a British passport holder. I review brunch places for a small but loyal audience, foster rescue rabbits and am halfway through writing a romantic novel. I am learning to drive and can start at two weeks' notice. Samples of my writing are available on request.

- file: site-linehaul-driver.html
  source: DesaiSamir/sdfreightcorp client/src/helpers/jobListings.ts (title and description)
  gates: [["a skilled Class A CDL Driver", "Linehaul Class A CDL Driver", "to operate Class A CDL vehicles"], ["Must hold a valid Medical Card"], ["Registration with FMCSA clearinghouse"]]
  required: ["1 year of verifiable Tractor-Trailer driving experience", "Three years of Class A CDL driving experience", "Proficiency in driving manual transmission vehicles", "understand Electronic Logging Device requirements"]
  junk: ["$600 Sign-On Bonus After 90 Days", "No Touch Freight with NO DOCK WORK", "401k Retirement Program with a robust company match", "take the first step towards an exciting career", "does not constitute an offer or contract"]
  either: ["Clean Motor Vehicle Record", "No At-Fault Fatality Accidents ever", "Complete Background Check", "Must be 21 years of age or older"]
  requirements:
    - Class A CDL Driver
    - Must hold a valid Medical Card.
    - Registration with FMCSA clearinghouse.
    - Minimum of 1 year of verifiable Tractor-Trailer driving experience in the last three years.
    - No accidents or tickets in the past three years.
    - Proficiency in driving manual transmission vehicles.
    - You understand Electronic Logging Device requirements, GPS systems, and map reading skills.
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6, 7]
      arguable: []
      text: |
        TERRENCE OYELARAN
        Kennesaw, Georgia
        770-555-0148 / t.oyelaran@example.com

        Professional driver, age 38, with nine years in semis and about 900,000 miles behind me. I prefer nights, and with a daughter starting school I want a run that brings me back to my own bed.

        CREDENTIALS
        Georgia commercial license, Class A, with doubles/triples and tanker endorsements, no restrictions, expires 2030
        DOT physical passed in June 2026; examiner's certificate good through June 2028
        Enrolled in the federal Drug and Alcohol Clearinghouse, with nothing on file
        No collisions, citations or cargo claims in my whole career. A background check is welcome.

        DRIVING

        Blue Ridge Motor Lines, Cartersville, GA
        Regional Driver, March 2022 - present
        * Pull 53-foot dry vans and twin pups between terminals in six southeastern states, about 2,400 miles a week.
        * Run an Eaton Fuller 10-speed stick every shift, and float or double-clutch as the grade calls for.
        * Keep my hours of service on a Samsara e-log, with no violations in four roadside inspections.
        * Plan trips on truck navigation and check low bridges against the motor carriers' road atlas.
        * Walk around the unit before and after each run and write up defects for the shop.
        * Ride along with new hires for their first week.

        Peachland Refrigerated, Fort Valley, GA
        Over-the-Road Driver, January 2018 - February 2022
        * Hauled poultry and produce to grocery warehouses in 31 states with a 13-speed Peterbilt.
        * Watched reefer temperatures and kept seals and bills of lading in order.
        * Made 99 percent of appointments on time, including three winters on northern routes.
        * Scaled loads and slid tandems to stay legal on every axle.

        Cobb Beverage Distributors, Marietta, GA
        Warehouse Loader, 2012 - 2017
        * Built pallets and loaded route trucks on the overnight shift.
        * Drove a forklift and counted inventory at month end.

        SCHOOLING
        Commercial truck driving certificate, Etowah Technical College, 2017
        Diploma, North Cobb High School, 2006

        RECOGNITION
        Driver of the year at my terminal in 2024. Placed third in the twins class at the state truck driving championship in 2025.

        PERSONAL
        I live fifteen minutes from Marietta and have my own transportation. On days off I smoke brisket and usher at church. Both carriers will confirm my dates and record. I can start on two weeks' notice.
    - kind: near-miss
      outcome: fail
      met: [2, 3, 5]
      arguable: [7]
      text: |
        Krystal Van Houten
        Smyrna, GA | (678) 555-0192 | krystal.vh@example.com

        Objective
        To move up from straight trucks to bigger equipment with a company that is willing to train. I am 29, dependable, and used to starting work while everyone else is asleep.

        Licenses and record
        - Georgia Class B CDL with air brakes, restricted to automatic transmissions. I do not have a Class A yet and have never pulled a trailer.
        - Current DOT medical card, expiring April 2028.
        - Registered with the FMCSA Clearinghouse since 2022.
        - No tickets or accidents since I was first licensed in 2014.

        Experience

        Route Driver, Magnolia Linen Service, Atlanta (August 2022 to present)
        Drive a 26-foot box truck to hotels and hospitals inside the Perimeter, making eighteen to twenty-two stops from four in the morning. Roll carts of clean sheets off the liftgate and bring the soiled ones back. Back into tight downtown docks several times a day. Because we stay local, my hours go on a time card. I follow the route on the company phone, collect signatures and pass on any change to a standing order. I check lights, tires and brakes before leaving the yard. Customers have named me in eleven compliments, and I have not missed a shift in two years.

        Delivery Associate, Swiftbox Logistics, Austell (May 2020 to July 2022)
        Delivered about 180 packages a day to homes from a cargo van. Loaded the van in stop order and photographed each drop. Helped slower drivers finish their routes during the holiday peak. Was chosen to show new employees how to use the scanner.

        Shift Leader, Waffle Corner, Mableton (2016 to 2020)
        Ran the overnight shift with a crew of four. Cooked, counted the drawer, placed the food order and calmed down difficult customers. Trained a dozen servers.

        Education
        Class B driver training, 80 hours, Westside Driving Academy, 2022
        Pebblebrook High School, graduated 2015

        Other skills
        Pallet jack and liftgate operation, load straps, basic Spanish, and a CPR card renewed in 2026.

        Plans and interests
        I am saving for tractor-trailer school and hope to attend next fall. My uncle drove long haul for thirty years and got me interested. Outside work I bowl in a Tuesday league and foster kittens for the county shelter. References are available on request.
    - kind: missed-condition
      outcome: fail
      met: [1, 3, 4, 5, 6, 7]
      arguable: []
      text: |
        ===== RAYMOND KOWALCZYK =====
        Dallas, Georgia
        Phone 470-555-0115
        Email ray.kowalczyk@example.com

        --- Overview ---
        Twenty-two years of linehaul and flatbed work and more than two million safe miles. I have run nights for most of that time and know every truck stop and scale house between Atlanta and Memphis. My last carrier closed its Georgia terminal in the fall, so I am looking for a new home.

        --- Work record ---
        2016 to October 2026: Linehaul Driver, Tri-State Freightways, Lithia Springs
        Drove tractor-trailers on a nightly turn to Birmingham, five nights a week, all drop and hook. Hooked and broke sets of doubles in the yard. Logged duty status on a Motive ELD and knew the paper backup rules for when it failed. Used the cab GPS, and a road map whenever a closure sent me onto state highways. Reported defects on the daily inspection form and never had a unit put out of service. Served five years on the terminal safety committee.

        2008 to 2016: Flatbed Driver, Ironside Hauling, Rome
        Carried steel coil, lumber and machinery around the Southeast. Shifted 13-speed and 18-speed manuals through the mountains, and taught younger drivers to do the same without cooking a clutch. Chained and tarped my own loads. Handled oversize permits and worked with escort cars.

        2004 to 2008: Team Driver, Great Plains Express, Omaha
        Ran coast to coast with a partner, mostly expedited auto parts. Kept fuel receipts and trip sheets for the office.

        1999 to 2003: United States Army
        Supply specialist, honorably discharged.

        --- Paperwork ---
        CDL: Georgia Class A with doubles and triples, expires 2029.
        Clearinghouse: registered with FMCSA, no violations.
        Driving history: no accidents ever, and no tickets since 2011.
        Medical card: expired on December 18, 2026, and has not been renewed. The examiner wants a sleep study first, and the earliest appointment I could get is in April.

        --- Awards ---
        Million-mile ring in 2013 and a second in 2023. Ten-year safe driving plaque from Tri-State.

        --- Education ---
        Platte River Truck Driving School, 2004. High school diploma, 1999.

        --- Off the road ---
        Married with two grown sons. I fish for striped bass on Lake Allatoona and am rebuilding a 1978 pickup. My former terminal manager and dispatcher have both offered to speak for me.
    - kind: stuffed
      outcome: fail
      met: []
      arguable: [7]
      text: |
        Brandi Lockridge
        Woodstock, GA — 404-555-0166 — brandi.lockridge@example.com

        CLASS A CDL • TRACTOR-TRAILER • LINEHAUL • DROP AND HOOK • NO TOUCH FREIGHT

        Skilled and motivated transportation professional seeking stability and a rewarding career. A proven driver of results with years of verifiable experience in the world of commercial motor vehicle operations.

        Competencies
        Valid Medical Card • FMCSA clearinghouse • Clean Motor Vehicle Record • manual transmission vehicles • Electronic Logging Device • GPS systems • map reading • pre- and post-trip inspections • duty status • night dispatch • PPE

        Professional history

        Driver Recruiter — Southern Star Carriers — 2023 to present
        • Hire around fifteen Class A CDL drivers a month from my desk at headquarters.
        • Ask every applicant for a minimum of 1 year of verifiable tractor-trailer driving experience in the last three years.
        • Turn down anyone who cannot show a valid Medical Card and registration with the FMCSA clearinghouse.
        • Order reports to confirm that candidates have had no accidents or tickets in the past three years.
        • Book road tests at which our instructors judge their proficiency in driving manual transmission vehicles.
        • Arrange bus tickets and motel rooms for orientation.
        • Cut the cost of each hire by 22 percent by moving our advertising to social media.

        Billing Clerk — FleetEye Telematics — 2020 to 2023
        • Sent monthly invoices for Electronic Logging Device and GPS subscriptions.
        • Posted payments, corrected sales tax and called overdue accounts.
        • Mailed replacement cables and return labels to customers.
        • Reconciled the ledger for 1,200 accounts at each month end.
        • Wrote the desk manual that my replacement still uses.

        Cashier — Interstate 75 Travel Plaza — 2017 to 2020
        • Rang up diesel, showers and scale tickets for hundreds of solo drivers a night.
        • Stocked road atlases, log books and gloves.
        • Balanced the register and prepared the safe drop.
        • Signed up more loyalty members than any other cashier in 2019.

        Education
        Associate degree in Business Administration, Cherokee Foothills College, 2020
        Human resources essentials, online, 2024

        Software
        Tenstreet, QuickBooks, Excel and Facebook Ads Manager

        A little more
        I organize our driver appreciation cookout every September and run the office holiday toy collection. At home I decorate cakes for friends' weddings and coach my niece's cheer squad. Available for full-time work after two weeks' notice.

- file: site-mobile-x-ray-technologist.md
  source: National Mobile X-Ray careers data (TypeScript copy on GitHub, repository not identified; the first position, with its field names as headings)
  gates: [["Valid ARRT certification", "hold both ARRT certification", "seeking certified Radiologic Technologists"], ["Texas state radiologic technologist license", "state licensure through the Texas Medical Board"], ["Valid driver's license"]]
  required: ["Ability to lift and move equipment", "Excellent patient care and communication skills", "1+ years of experience preferred"]
  junk: ["This role offers flexible scheduling, competitive pay", "SR-130 Portable X-Ray Machine", "Health insurance options", "Continuing education support", "Career advancement opportunities"]
  either: ["with clean driving record", "Ability to lift and move equipment"]
  requirements:
    - Valid ARRT certification
    - Texas state radiologic technologist license
    - Valid driver's license with clean driving record
    - Ability to lift and move equipment weighing up to 50 pounds
    - Excellent patient care and communication skills
    - Perform diagnostic imaging examinations with portable X-ray equipment
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6]
      arguable: []
      text: |
        Yesenia Albrecht, R.T.(R)
        Waco, Texas | 254-555-0131 | yalbrecht@example.com

        SUMMARY
        Radiographer with six years of hospital work, much of it at the bedside. I like solving a positioning problem on my own with a sponge and a roll of tape, and I would rather spend my day on the road than in a basement.

        CREDENTIALS
        Registered in radiography with the American Registry of Radiologic Technologists, current through August 2027
        General Medical Radiologic Technologist certificate, Texas Medical Board, active, renews in 2028
        Texas Class C operator's license, expires 2031; never ticketed and never in a collision
        Basic Life Support, renewed March 2026

        EXPERIENCE

        Radiographer II, Brazos Bend Medical Center, Waco
        October 2022 - present
        - Take a mobile digital unit to intensive care, isolation rooms and the skilled nursing wing for about thirty chest, abdomen and hip studies a shift.
        - Cover our two rural clinics on Fridays, loading a 60-pound generator case and stand into the van and carrying them in by myself.
        - Talk frightened and confused patients through each step in English or Spanish, and make sure they are warm and comfortable before I leave. Families' nominations won me the hospital's compassion award in 2025.
        - Keep my repeat rate under three percent, against a department average of six.
        - Phone the radiologist at once when a line or tube looks out of place.
        - Act as clinical preceptor for two students each semester.

        Staff Technologist, Lone Oak Orthopedic Group, Temple
        July 2020 - September 2022
        - Imaged about seventy patients a day for five surgeons, including weight-bearing and scoliosis series.
        - Ran the C-arm for joint injections.
        - Checked lead aprons every year and kept the dosimetry records.
        - Merged outside studies into the picture archive and corrected mismatched names.

        Patient Transporter, Bell Prairie Hospital, Temple
        2017 - 2020
        - Moved patients by stretcher and wheelchair on weekends while in school.
        - Delivered specimens and oxygen cylinders around the building.

        EDUCATION
        Associate of Applied Science in Radiologic Technology, Little River College, May 2020
        Twenty-four continuing education credits in the last two years, mainly on geriatric imaging and dose reduction

        PERSONAL
        I keep two horses, volunteer at the county fair and am happy to take weekend call. I can begin three weeks after an offer.
    - kind: near-miss
      outcome: fail
      met: [3, 4, 5]
      arguable: []
      text: |
        MARCUS THIBODEAUX
        Beaumont, TX
        marcus.thib@example.com
        409-555-0187

        What I do
        I am a traveling phlebotomist and EKG technician. For five years I have driven from one nursing home to the next before dawn, and I often pass the X-ray crew in the hallway. I would like to move into their line of work if an employer can help me get there.

        Jobs

        Mobile Phlebotomist and EKG Technician
        Neches Clinical Laboratory, 2022 to now
        Draw blood from 35 to 45 residents each morning at nine long-term care facilities. Record twelve-lead tracings on a portable machine and transmit them to the cardiologist. Carry a centrifuge and coolers weighing up to 55 pounds in and out of my car at every stop. Many of my patients have dementia, so I sit down, introduce myself and explain things as many times as it takes. Three directors of nursing ask for me by name when a resident refuses everyone else. I label every tube at the bedside and have had no identification errors.

        Medical Assistant
        Calder Avenue Family Practice, 2019 to 2022
        Roomed patients, took vital signs and gave vaccines. Called in refills and obtained insurance approvals. Sent patients to the imaging center across the street and filed the reports when they came back. Kept the sample closet and the refrigerator temperature log.

        Stocker
        Gulf Pride Grocery, 2016 to 2019
        Unloaded trucks and filled shelves overnight. Trained new employees on the baler and the pallet jack.

        Certificates
        Certified Phlebotomy Technician, current to 2028
        Certified EKG Technician, current to 2027
        CPR for healthcare providers, 2026
        Texas driver's license, valid, with a spotless record over roughly 30,000 work miles a year

        I have not trained in radiography and hold neither ARRT certification nor a state license to take X-rays.

        School
        Medical assisting diploma, Sabine Career Institute, 2019
        Currently taking anatomy and college algebra at night. These are prerequisites for a two-year radiography program, to which I plan to apply for fall 2027.

        Away from work
        I play rubboard in my cousin's zydeco band and cook gumbo for the church fundraiser every February. I understand Louisiana French better than I speak it. My route supervisor has agreed to be a reference, and I would need to give two weeks' notice.
    - kind: missed-condition
      outcome: fail
      met: [1, 3, 4, 5, 6]
      arguable: []
      text: |
        Hannah Sorensen-Pak
        Moving to Round Rock, Texas, in February 2027
        503-555-0124 · hsorensenpak@example.com

        PROFESSIONAL PROFILE
        ~~~~~~~~~~~~~~~~~~~~
        Mobile radiographer with eight years of experience, five of them working alone from a van. My husband's employer is transferring him to the Austin area and I hope to carry on with the same kind of work there.

        EMPLOYMENT
        ~~~~~~~~~~
        11/2021 – present: Lead Field Technologist, Cascade Bedside Imaging, Portland, Oregon
          · Complete twelve to sixteen portable X-ray examinations a day in care facilities, private homes and a county jail.
          · Lift a 65-pound unit in and out of the vehicle at each stop, and up the stairs where there is no elevator.
          · Adapt standard views for patients with contractures, fresh fractures or oxygen lines.
          · Take time to reassure anxious residents and explain to relatives what happens next. My patient survey score has been 4.9 out of 5 for three years.
          · Upload images from the road and relay urgent readings to the charge nurse.
          · Orient new technologists and write the holiday schedule.

        06/2018 – 10/2021: Radiologic Technologist, Willamette Falls Community Hospital
          · Worked evenings in the emergency department, operating rooms and fluoroscopy suite.
          · Performed trauma series and barium studies.
          · Ran the weekly quality checks on three digital rooms.
          · Helped rewrite the pediatric exposure chart.

        2014 – 2016: Receptionist, Alder Street Veterinary Clinic
          · Booked appointments, took payments and held nervous dogs.

        LICENSURE
        ~~~~~~~~~
          · ARRT certification in radiography, in good standing through November 2027
          · Oregon Board of Medical Imaging license, current
          · Texas: not licensed. I plan to apply to the Texas Medical Board once we have a permanent address.
          · Oregon driver's license, valid, with no violations or accidents
          · Basic Life Support, expires May 2028

        EDUCATION
        ~~~~~~~~~
        Associate of Applied Science, Radiography, Mount Tabor Community College, 2018, with honors. Clinical placements at a veterans' hospital and a children's clinic. Since graduating I have added courses in infection prevention, safe patient handling and winter driving.

        INTERESTS
        ~~~~~~~~~
        Quilting, trail running and learning Korean from my mother-in-law. I have volunteered at a free clinic one Saturday a month since 2020. Letters from my operations manager and a reading radiologist are ready to send, and I can interview by video on any weekday afternoon.
    - kind: stuffed
      outcome: fail
      met: [3]
      arguable: [5]
      text: |
        COLT RASMUSSEN
        Plano, Texas ||| 972-555-0153 ||| colt.rasmussen@example.com

        MOBILE X-RAY ||| ARRT ||| RADIOLOGIC TECHNOLOGIST ||| DIAGNOSTIC IMAGING

        Independent, flexible go-getter covering healthcare facilities across Texas. Deeply committed to essential diagnostic services, image quality and career advancement opportunities. If it involves portable X-ray equipment, I have a brochure for it.

        SKILL TAGS
        ARRT certification, Texas state radiologic technologist license, Texas Medical Board, SR-130, patient positioning, diagnostic imaging examinations, nursing homes, detailed patient records, excellent patient care and communication skills, lift and move equipment, 50 pounds

        TRACK RECORD

        Leasing Representative, Trinity Medical Equipment Finance (2023 - present)
        => Arrange three-year and five-year leases on portable X-ray equipment for imaging companies.
        => My clients employ certified Radiologic Technologists who perform diagnostic imaging examinations in nursing homes.
        => Quote monthly payments on machines weighing up to 50 pounds, which the manufacturer ships and installs.
        => Collect financial statements and send them to our credit department.
        => Closed $2.1 million in contracts in 2026, 118 percent of quota.
        => Entertain owners at ball games and the state imaging convention.

        Enrollment Adviser, PassFirst Test Prep (2020 - 2023)
        => Sold online review courses to students seeking valid ARRT certification.
        => Emailed reminders to customers whose Texas state radiologic technologist license was about to expire.
        => Promoted our best-selling video, "Excellent Patient Care and Communication Skills".
        => Processed refunds and reset passwords.
        => Set up a campus ambassador program at fourteen colleges.

        Sales Associate, Big Sky Wireless (2017 - 2020)
        => Matched customers with mobile phones, tablets and portable chargers.
        => Demonstrated camera image quality and ran diagnostic checks on trade-ins.
        => Ensured proper positioning of accessories on the display wall.
        => Opened and closed the store and made the bank run.
        => Led the district in protection plan sales for six quarters.

        EDUCATION
        Bachelor of Business Administration in Marketing, Red River State University, 2020
        Equipment leasing fundamentals seminar, 2023
        Member of the collegiate sales team, which reached the regional final

        ODDS AND ENDS
        Valid Texas driver's license with a clean driving record, and a late-model truck. Comfortable with HubSpot, DocuSign and Excel. I run a fantasy football league of twenty people, collect cowboy boots and spend most summer weekends on Lake Texoma. Ready to start right away and open to any territory.

- file: b-nursing-educator.md
  source: withflint/withflint.com content/jobs/flint/nursing-educator-remote.md (without the slug line)
  gates: [["Registered Nurse license"]]
  required: ["Undergraduate degree in nursing", "Masters degree is an asset", "You are passionate about education"]
  junk: ["nursing shortages in the US have been highlighted", "dedicated to streamlining the nursing licensing hurdles", "Perks are nice, but we believe", "own a part of Flint", "Flexible working hours"]
  either: []

- file: b-plumber.md
  source: zahaale20/Puget-Sound-Plumbing-and-Heating src/components/pages/careers/careersData.jsx (fields converted to Markdown, text unchanged)
  gates: [["Licensed Plumber and/or 2nd or 3rd year", "looking to hire a Licensed Plumber", "Licensed Residential Plumber"], ["Valid Washington State driver's license"]]
  required: ["perform the physical duties of a Plumber", "Willingness to work nights and weekends", "Heating/AC experience will help"]
  junk: ["among the most skilled in Washington State", "a place where you are treated fair", "Competitive wages and performance bonuses", "Company vehicle and equipment provided", "Uniform and tool allowance"]
  either: ["with clean driving record", "perform the physical duties of a Plumber"]

- file: b-social-worker.md
  source: throneless-tech/jobsboard content/post/Public-Health-Solutions_Licensed-Mastered-Social-Worker.md
  gates: [["Licensed Master Social Worker (LMSW)", "Licensed Mastered Social Worker"]]
  required: ["currently seeking a bilingual", "Master's degree required", "provide cognitive behavioral therapy"]
  junk: ["Public Health Solutions", "April 19, 2023", "May 15, 2023", 'location = "New York"', 'b_benefits = ["Union-Eligible"]']
  either: []

- file: b-deputy-headteacher.html
  source: Juzbird11/ReactStaticSite src/Components/JobVacancy.js (the first position, JSX converted to HTML, text unchanged)
  gates: []
  required: ["previous experience as a SENCO", "very good knowledge of the EYFS", "positive and committed Montessori teacher"]
  junk: ["our warm and supportive team strives", "excellent conditions with real opportunities", "warmly invited to visit our school", "All visits will follow social distancing guidelines", "Start date: September 2020"]
  either: ["DBS checks required"]

- file: b-surveyor-assistant.txt
  source: SathishB-1/AI_Resume_Screening_and_Job_Matching_System monster_com-job_sample.csv (cdb43e7af5690c1468834ea04a193aab)
  gates: [["only seeking local talent"]]
  required: ["related experience assisting surveyors in the field", "experience as a civil surveyor assistant", "AutoCAD proficiency is preferred"]
  junk: ["needed for a leading electrical contractor", "contract opportunity slated to last 6 months", "Comprehensive contractor benefits", "This Job is located in Houston", "responsible for aiding the surveyor"]
  either: ["required to work at construction projects"]

- file: b-food-service-specialist.txt
  source: SathishB-1/AI_Resume_Screening_and_Job_Matching_System monster_com-job_sample.csv (3d36e7d5499d4bb6b8421de16142b12e)
  gates: [["Must meet citizenship requirements"]]
  required: ["High School Diploma or GED", "able to pass a physical exam", "between the ages of 17 and 35"]
  junk: ["an army marches on its stomach", "Get paid to learn", "Actual MOS assignment may depend", "Student Loan Repayment Program", "This position may qualify for a bonus"]
  either: ["between the ages of 17 and 35", "able to pass a physical exam", "meet legal and moral standards", "Requires military enlistment"]

- file: b-paralegal.txt
  source: SathishB-1/AI_Resume_Screening_and_Job_Matching_System monster_com-job_sample.csv (43f24059402b0fe9bc76950715c4eafc)
  gates: []
  required: ["experienced litigation paralegal (5+ years)", "applying the rules of civil procedures", "litigation support software environment", "Experience drafting pleadings, discovery", "preparing for and attending arbitration"]
  junk: ["Successful candidate will work on all aspects", "Qualified candidates should submit resumes", "including salary requirements to"]
  either: []

- file: b-quality-assurance-manager.txt
  source: SathishB-1/AI_Resume_Screening_and_Job_Matching_System monster_com-job_sample.csv (b5aca508a917961c9b62b1c974caa42c)
  gates: []
  required: ["A2LA certification process", "Knowledgeable in the NIST Risk Management Framework", "Operational understanding of FedRAMP controls", "Bachelor's degree in Business Management", "2 years relevant industry experience"]
  junk: ["Job Tracking ID", "January 11, 2017", "Number of Openings", "Serving as the first point of contact", "Deliver training to assist team members"]
  either: []

- file: b-proposal-writer.txt
  source: SathishB-1/AI_Resume_Screening_and_Job_Matching_System monster_com-job_sample.csv (7cce9f7a9e82ca101c6dd8d90c6c5319)
  gates: []
  required: ["Bachelor's degree in English, Marketing", "seven years of experience writing federal proposals", "understanding of the FAR and DFAR", "Proficiency in Microsoft Office Tools", "experience editing technical proposal information"]
  junk: ["Sabre offers customers integrated end-to-end solutions", "we greatly value our employees", "Sabre provides an excellent benefits package", "To learn more about positions at Sabre", "We respect the unique perspectives"]
  either: ["ability to obtain a Secret Clearance", "required to pass a background check"]

- file: b-worship-assistant.txt
  source: Yashjadhav50/Fake_job_Posting_Detector fake_job_postings.csv (3534)
  gates: []
  required: ["coordinating skills, particularly event planning", "Volunteer recruiting and coordinating experience", "Proficient with MS Office, database, AV software"]
  junk: ["a community that seeks to share", "The fullness of the gospel", "Ensure compliance with copyright laws", "support staff level salary", "Health and Dental Insurance, vacation"]
  either: ["Solid and growing Christian faith", "able to be a member of our church"]

- file: b-health-safety-advisor.html
  source: Contract Scotland vacancy J23187 (copy in a React component on GitHub, repository not identified; the description only)
  gates: [["A valid CSCS card"], ["Candidates who are eligible to", "are current UK residents"]]
  required: ["A hands on approach to Health", "Civil engineering background, ideally with roads experience", "Availability to start ASAP", "Capability of slotting into a busy site"]
  junk: ["Closing: 2nd May 2022", "delighted to be working with a large", "please submit your CV to", "the services of an employment agency", "We are committed to equal opportunities"]
  either: ["Availability to start ASAP", "Commitment to work until Christmas"]
  requirements:
    - A hands on approach to Health & Safety
    - Civil engineering background, ideally with roads experience
    - A valid CSCS card
    - Availability to start ASAP
    - We can only deal with applications from Candidates who are eligible to work in the UK and are current UK residents.
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5]
      arguable: []
      text: |
        MORVEN DALGLEISH, CertIOSH
        Haddington, East Lothian | 07700 900418 | m.dalgleish@example.com

        PROFILE
        Self-employed SHE adviser who began as a setting-out engineer on trunk road schemes. I spend most of each shift out with the squads rather than in the cabin, and I would sooner fix a problem at the workface than write to somebody about it. My last contract closed on 18 December, so I am free from Monday and can stay for the whole year.

        CONTRACTS AND EMPLOYMENT

        SHE Adviser (freelance), Torrance Gault Infrastructure, Kinbrae Bypass
        April 2023 - December 2026
        - Sole adviser on 7 km of new dual carriageway with two overbridges and 180 operatives at peak.
        - Walked every work front twice a day, checked trench supports and lifting gear myself, and stopped jobs when needed.
        - Went out on night closures to inspect cone tapers and works accesses before anyone entered the lane.
        - Rewrote the permit to dig with the gangers after two cable strikes. There were none in the following 26 months.
        - Led incident investigations and presented the findings to the client each month.

        Assistant Safety Adviser, Lennoch Civils Ltd
        February 2019 - March 2023
        - Covered six sites at once: roundabouts, flood walls and a sewer diversion.
        - Gave inductions and toolbox talks, fitted dust masks and measured vibration exposure on breakers.
        - Reviewed subcontractors' method statements and then watched the first shift to see that they were followed.
        - Helped the firm through its first ISO 45001 audit.

        Site Engineer, Lennoch Civils Ltd
        August 2014 - January 2019
        - Set out earthworks, drainage, kerbs and surfacing on motorway slip road improvements.
        - Kept as-built records, ordered concrete and supervised a drainage squad of five.

        QUALIFICATIONS
        HND Civil Engineering, Forthside College, 2014
        NEBOSH Construction Certificate, 2018
        NVQ Level 6 Occupational Health and Safety Practice, 2024

        TICKETS
        Construction Skills Certification Scheme white card (Academically Qualified Person), expires June 2029
        SMSTS, refreshed 2025
        First Aid at Work, expires March 2028
        My confined spaces ticket ran out in 2024.

        OTHER
        British citizen, living in Scotland all my life. I trade through my own limited company and have a van. At weekends I coach a junior hockey side.
    - kind: near-miss
      outcome: fail
      met: [1, 5]
      arguable: []
      text: |
        Callum Threipland
        Livingston, West Lothian
        callum.threipland@example.com / 07700 900672

        About me
        I have looked after safety in food factories for eight years and would like to try the construction industry, which would be new to me. People say that I am easy to find, because I am nearly always on the production floor in a hairnet. I hold a UK passport and have lived in West Lothian since school.

        Work history

        Health and Safety Officer, Almondvale Bakeries, since May 2021
        The plant runs three shifts and employs 340 people. Each morning I go round the lines, test the guards and emergency stops and talk to the operators about what has nearly gone wrong. I stand with the engineers when they isolate the ovens, and I have shown every new starter personally how to clear a jam without reaching in. After a run of slips in the tray wash I spent a week working there, then changed the flooring and the boots. Lost time accidents have fallen from eleven a year to three. I chair the safety committee, keep the chemical assessments up to date and deal with the insurer's surveyor.

        Safety Coordinator, Pentland Chilled Foods, January 2019 to April 2021
        Kept the accident book, arranged fire drills and booked forklift refresher courses. Painted out new walkways in the despatch area with the warehouse manager so that pedestrians no longer crossed the loading doors. Carried out noise surveys and arranged hearing tests for the packing hall.

        Line Leader, Pentland Chilled Foods, 2015 to 2018
        Ran a ready meal line with fourteen packers. Completed hourly weight and temperature checks and acted as the union's safety representative for the back shift.

        Training
        NEBOSH National General Certificate, 2019
        IOSH Managing Safely, 2017
        Level 3 Food Hygiene, 2016
        Fire risk assessment, three days, 2022
        Five Highers, including Biology and English

        Practical matters
        My contract requires three months' notice, so the earliest I could join is the middle of April. I have never needed a CSCS card and do not have one, but I have bought the revision book. Outside work I play the bass drum in a pipe band.
    - kind: missed-condition
      outcome: fail
      met: [1, 2, 4, 5]
      arguable: []
      text: |
        # Gregor Anand-Muir

        Dunfermline, Fife · g.anandmuir@example.com · 07700 900233

        ## Summary

        Safety professional with fifteen years on highways and bridge works in central Scotland. I am returning after eighteen months spent caring for my father and can begin tomorrow. British national and permanent Fife resident, willing to travel anywhere in the Central Belt.

        ## Experience

        **Senior H&S Advisor, Carrick Strand Highways** (March 2018 – June 2025)

        * Advised on resurfacing, barrier renewal and junction widening on the motorway network, mostly under live traffic.
        * Spent four days in five on site, coaching supervisors at the point of work and joining the surfacing crews on nights.
        * Introduced exclusion zones round reversing tippers and demonstrated them to each gang with a driver in the cab.
        * Investigated 40 incursions by members of the public and changed the way that closures were gated.
        * Mentored two trainees, both of whom now run their own regions.

        **H&S Advisor, Balgownie Structures** (June 2013 – February 2018)

        * Covered bearing replacements, culverts and a three-span river crossing.
        * Inspected scaffolds, cofferdams and crane set-ups before use.
        * Organised rescue drills for work over water and took part in each one.
        * Prepared construction phase plans with the site agents.

        **Section Foreman, Balgownie Structures** (2010 – 2013)

        * Ran concrete and drainage gangs of up to twelve.
        * Briefed the day's work, ordered plant and signed timesheets.

        ## Education

        BEng Civil Engineering, University of Strathallan, 2010

        NEBOSH National Diploma, 2017

        ## Cards and memberships

        | Item | Position |
        |---|---|
        | IOSH | Chartered member, subscription paid for 2027 |
        | CSCS | Expired September 2025; not renewed yet, touch screen test still to be booked |
        | Temporary works coordinator | Course passed 2023 |
        | Driving licence | Full, no points |

        ## During my break

        I kept up my professional development through branch meetings and online seminars, chiefly on silica dust and fatigue. I also wrote the risk assessments for our village gala and marshalled the parade, which drew about two thousand people.

        ## Referees

        My former operations director and the client's project manager have both agreed to give references by telephone.
    - kind: stuffed
      outcome: fail
      met: [5]
      arguable: []
      text: |
        FERGUS OYELARAN
        Recruitment Consultant - Civil Engineering, Roads, Health & Safety
        Leith, Edinburgh | fergus.o@example.com | 07700 900851

        KEY WORDS
        Health & Safety Advisor | Tier 1 contractor | civil engineering | roads | motorway | CSCS | freelance | busy site | ASAP starts

        WHO I AM
        Top-billing consultant on a freelance construction desk. Clients ring me when they need someone with a hands on approach to Health & Safety who is capable of slotting into a busy site, and I normally have three names for them by lunchtime. I am a UK citizen based in Edinburgh. I am on twelve weeks' notice.

        CAREER

        Principal Consultant, Bramhall Keir Recruitment, 2022 to date
        > Run a book of 55 contractors from our George Street office, with a weekly margin of £9,400.
        > Source advisors with a civil engineering background, ideally with roads experience, for junction and bypass projects.
        > Confirm that every candidate has a valid CSCS card before their first shift, using the online checker.
        > Keep a hot list of freelancers with availability to start ASAP and a commitment to work until Christmas.
        > Negotiate day rates and terms of business with commercial managers.
        > Won a place on two preferred supplier lists in one year.

        Consultant, Northgate Trades and Labour, 2019 to 2022
        > Supplied groundworkers, traffic marshals and plant operators to road schemes across the Lothians.
        > Made sixty sales calls a day and opened nineteen new accounts.
        > Collected passports and share codes from applicants for the compliance team.
        > Chased timesheets every Monday and settled pay queries.
        > Wrote job adverts and managed the branch's social media pages.

        Sales Adviser, Castlegait Mobile, 2017 to 2019
        > Sold handsets and contracts in a city centre shop.
        > Finished in the regional top five for six quarters running.
        > Trained Christmas temps on the tills.

        EDUCATION
        BA (Hons) Marketing, Lothian Metropolitan University, 2017
        Certificate in Recruitment Practice, 2020

        SYSTEMS
        Bullhorn, LinkedIn Recruiter, Broadbean and Excel, including pivot tables for the monthly forecast.

        INTERESTS
        Five-a-side football, hosting the office quiz and slowly getting round the Munros with my brother, who is a site agent.

- file: b-structural-engineer.html
  source: manpreet-kbiz/Grav user/pages/04.jobs/structural-pe-qv83-vr38/job.md (title and body)
  gates: [["Must have a valid driver's license"]]
  required: ["Bachelor's degree in civil engineering with structural emphasis", "Minimum of ten (10) years of experience", "five (5) years of project management experience", "experience with post-frame engineering", "Experience with building code standards, design software"]
  junk: ["Gentis Solutions is currently looking for", "Our client's expertise lies in providing", "If you are qualified, make sure you apply", "Undertake diverse engineering and design tasks", "Contribute to both private and public sector initiatives"]
  either: ["registered Professional Engineer in the State of Minnesota", "able to obtain other registrations during employment", "be insurable to be considered", "Ability to become NCEES certified", "English is required"]
  requirements:
    - Bachelor's degree in civil engineering with structural emphasis, or similar engineering field
    - Must be a registered Professional Engineer in the State of Minnesota or can be within 6 months
    - Minimum of ten (10) years of experience in residential, commercial, and industrial engineering
    - Minimum of five (5) years of project management experience
    - Must have experience with post-frame engineering, multi-family unit design, custom home, and commercial design, in wood, concrete, and steel
    - Experience with building code standards, design software (AutoCAD, Revit, Robot, RISA-3D), Excel spreadsheets, and be able to prepare specifications, cost estimates, and project proposals
    - Must have a valid driver's license and be insurable to be considered
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6, 7]
      arguable: []
      text: |
        Annika Thorsgaard-Vue, P.E.
        Sartell, MN 56377
        (320) 555-0144
        annika.tv@example.com

        I design buildings for owners who need drawings quickly: farmers, apartment developers, manufacturers and families building on a lake. I have run my own jobs since 2019 and most of my work now comes from repeat customers.

        LICENSES
        P.E., Minnesota, since 2017, current through June 2028. Also sealed in Wisconsin and North Dakota, with an NCEES record on file.
        Minnesota Class D license, valid to 2030. No tickets or claims; listed on my employer's vehicle policy.

        PRACTICE

        Associate and Project Lead | Halvorsen Pike Structural, St. Cloud | January 2019 to now
        Responsible for scope, fee, schedule and billing on about 45 jobs a year, 92 percent of which closed within budget. Hand out work to three drafters and an EIT and check it. Write the fee proposals, the technical spec sections and opinions of probable cost. Recent work:
        o More than sixty pole barns, riding arenas and machine sheds on laminated timber columns.
        o A 112-unit apartment building with four timber stories over a precast parking podium.
        o Architect-designed lake houses with tall window walls and steel moment frames.
        o A two-story credit union and a grocery store in steel joists and masonry.
        o A crane bay and press foundations for a stamping plant.

        Design Engineer | Norrland Marek Engineers, Duluth | June 2013 to December 2018
        Sized members and foundations for townhouses, retail strips, warehouses and a feed mill. Checked snow drift and wind under the IBC and ASCE 7, with member design to NDS, ACI 318 and AISC 360. Reviewed shop drawings, answered contractors' questions and made site observations, often on the same day as the call.

        TOOLS
        I analyze frames in RISA-3D daily, have used Robot for slabs, and produce drawings in Revit and AutoCAD. I wrote the Excel workbook that our office uses for embedded column footings.

        SCHOOLING
        B.S.C.E., structures concentration, Red River State University, 2013

        COMMUNITY
        I give a yearly talk on roof snow to a county builders' association and mentor a high school robotics team. I framed houses with my uncle for three summers during college.
    - kind: near-miss
      outcome: fail
      met: [1, 7]
      arguable: [6]
      text: |
        DEVIN OKAFOR-LINDQVIST
        Minneapolis, Minnesota | 612-555-0189 | devin.ol@example.com

        OBJECTIVE
        Junior bridge designer hoping to move into buildings, where I can see a job through in months instead of years and learn from senior engineers.

        EDUCATION
        Bachelor of Science in Civil Engineering, Upper Lakes University, May 2024
        Emphasis in structures, GPA 3.6
        Electives: prestressed concrete, matrix analysis, foundation engineering
        Capstone: a pedestrian truss over a rail yard, designed with three classmates

        EXPERIENCE

        Graduate Engineer, Bridge Group, Tessmer Aune Consulting
        July 2024 - present
        - Calculate load ratings for county bridges under the direction of a licensed engineer.
        - Design prestressed girders, pier caps and box culverts to the AASHTO specification.
        - Draw reinforcing details in MicroStation and tabulate quantities in Excel.
        - Assist on about thirty routine inspections each summer, taking measurements and photographs from a boat or a lift.
        - Send my hours and progress each Friday to the project manager, who handles the budget and the client.
        - Wrote a script that checks bar lists against the drawings and has caught several errors before bidding.

        Construction Inspection Intern, Kettle County Highway Department
        Summers of 2022 and 2023
        - Tested fresh concrete for slump and air and cast cylinders.
        - Counted pile hammer blows and recorded tip elevations.
        - Collected asphalt tickets and kept the daily diary.
        - Explained detours to residents who stopped at the barricade.

        Teaching Assistant, Statics, Upper Lakes University
        September 2022 - May 2024
        - Held office hours twice a week and graded homework for ninety students.
        - Built demonstration models for the lecture on trusses.

        CREDENTIALS
        Engineer-in-Training, passed the FE exam in 2024. I will not have the four years of experience needed for a Professional Engineer license until July 2028.
        Valid Minnesota driver's license with a clean record, approved by the company's insurer for its trucks.
        OSHA 10-hour card.

        SOFTWARE
        MicroStation, AASHTOWare, LEAP Bridge, Mathcad, Excel and Python. One semester of AutoCAD at school.

        ACTIVITIES
        Captain of the steel bridge team in my senior year. I now volunteer as a judge at the regional competition and ski the Birkebeiner every February, slowly. In summer I crew on a friend's sailboat.
    - kind: missed-condition
      outcome: fail
      met: [1, 2, 3, 4, 5, 6]
      arguable: []
      text: |
        ## Russell Baptiste-Kjos, PE
        St. Paul, MN — rbkjos@example.com — 651-555-0127

        ### Overview
        Structural engineer with eighteen years of building design across housing, retail and heavy industry. Known for drawings that contractors can price without a list of questions.

        ### Employment

        **2016–present: Senior Project Manager, Orrock & Dane Engineering**

        I lead a group of five and carry about $900,000 in fees a year. I write our proposals and specifications, estimate construction cost for owners at schematic stage, set the schedule and approve invoices. My group's work includes:

        - Post-frame shops, dairy barns and salt storage sheds for three regional builders.
        - Eleven apartment and senior housing buildings in wood over concrete, from 40 to 190 units.
        - One-off residences with cantilevered decks and exposed timber trusses.
        - Steel-framed clinics, car dealerships and a brewery.
        - Equipment platforms and silo foundations at two ethanol plants.

        I also chair our internal committee on code changes, and retrained the office when the state adopted a new edition of the International Building Code.

        **2008–2016: Structural Engineer, Wendlandt Associates**

        Designed schools, offices, duplexes and tilt-up distribution centers. Built analysis models in RISA-3D and Robot, moved the firm from AutoCAD to Revit, and maintained its Excel design templates. Investigated a dozen roof failures after the winter of 2011 and wrote the repair drawings.

        ### Education
        MS, Structural Engineering, Great Plains Technical University, 2008

        BS, Civil Engineering, same university, 2006

        ### Registration
        Professional Engineer in Minnesota (active, first issued 2012), Iowa and South Dakota.

        ### Presentations
        "Diaphragm action in metal-clad buildings", state builders' expo, 2023. "What to look for in a sagging roof", building officials' winter seminar, 2025. I review two or three papers a year for a trade journal.

        ### Working arrangements
        I gave up my driver's license in 2024 and will not be getting it back. I commute by light rail, and a junior colleague takes me to site visits, which has doubled as field training for her. I could start four weeks after an offer.

        ### Personal
        I build cedar strip canoes in my garage and serve as treasurer of our neighborhood garden. My tomatoes have yet to win anything.
    - kind: stuffed
      outcome: fail
      met: [7]
      arguable: []
      text: |
        TIFFANY MARCHAND-ROE
        Territory Account Executive, Structural Design Software
        Maple Grove, MN * 763-555-0165 * tiffany.mr@example.com

        AREAS OF FOCUS
        AutoCAD * Revit * Robot * RISA-3D * post-frame engineering * multi-family unit design * custom home * commercial design * wood, concrete and steel * building code standards * project management

        SUMMARY
        Quota-beating seller who speaks the language of the registered Professional Engineer. For eleven years I have called on firms in residential, commercial, and industrial engineering across the State of Minnesota, and I know who signs the checks at nearly all of them.

        SALES RECORD

        Gridline Software Resellers, Account Executive, 2020 to present
        * Sell subscriptions for design software to 210 structural offices in three states.
        * Reached 128 percent of a $1.6 million target in 2026 and made President's Club twice.
        * Book demonstrations, which our application engineers deliver, for customers working in post-frame engineering and multi-family unit design.
        * Persuade principals with ten or more years of experience to move from perpetual licenses to annual plans.
        * Added a project management module to forty existing accounts.
        * Host a breakfast series at which guest speakers discuss building code standards.

        Tri-County Fastener Supply, Outside Sales Representative, 2015 to 2020
        * Sold anchors, hangers and screws for wood, concrete, and steel to lumberyards and custom home builders.
        * Left catalogs and samples with engineers so that our products would be named in their specifications.
        * Grew the territory from $700,000 to $1.3 million.
        * Staffed the booth at six trade shows a year and followed up every lead within two days.

        Lakeshore Fitness, Membership Adviser, 2013 to 2015
        * Gave tours, closed memberships and ran the January promotion.
        * Called lapsed members and won back about one in five.

        EDUCATION
        B.A., Communication Studies, Saint Brendan College, 2013
        Consultative selling workshop, 2021

        ON THE ROAD
        I hold a current Minnesota driver's license, have never had a claim, and cover 28,000 miles a year in a company car on the company's insurance.

        AFTER HOURS
        I organize a charity golf scramble each August, which raised $31,000 last year, and foster retired greyhounds with my husband.

- file: b-maintenance-mechanic.md
  source: rbarfinezhadfeli0/open_dental docs/md/www.opendental.com/site/employment.md (the third position)
  gates: [["Valid Oregon State driver's license"], ["authorized to work in the United States", "except those who require visa sponsorship"]]
  required: ["High School Diploma or GED", "Ability to perform assigned tasks independently", "Verbal and listening communication skills", "Ability to work independently or in a group"]
  junk: ["Starting Hourly Pay", "very good medical and dental insurance", "Make sure that you include your phone number", "We will ask some basic questions", "Feel welcome to contact us again"]
  either: ["Must be 18 years of age or older", "Drug test and background check will be required", "Drug test and criminal background check required", "who lives far outside of Salem", "Must be able to bend, stoop, squat", "Frequently required to lift equipment"]
  requirements:
    - High School Diploma or GED
    - Ability to perform assigned tasks independently by following oral and written instructions
    - Valid Oregon State driver's license
    - Regular preventive maintenance and minor repair of about 50 HVAC units
    - Operate a variety of equipment such as excavator, loader, chainsaw, and forklift
    - Installation and repair of irrigation systems
    - Open Dental considers all applicants who are authorized to work in the United States, except those who require visa sponsorship
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6, 7]
      arguable: []
      text: |
        Wade Escalante-Birch
        418 Larkmead Court SE, Salem, OR 97306
        503-555-0136, wade.eb@example.com

        Facilities mechanic, age 36, with fourteen years on large properties. I like the jobs that nobody else has figured out, and I like showing the next person how it was done.

        Where I have worked

        Willamette Crest Retirement Village, Salem
        Lead Facilities Technician, August 2019 to today
        Forty acres, nine buildings and a crew of seven.
        -- Look after 64 rooftop packages and heat pumps on a quarterly schedule: filters, belts, coil cleaning, and swapping capacitors, contactors and fan motors.
        -- Take the day's work orders off the tablet or over the radio and finish them on my own. My supervisor is at another property four days a week.
        -- Dig utility trenches with the mini excavator, move bark and gravel with the skid steer, unload freight with the lift truck and cut up storm-downed trees.
        -- Laid a new twelve-zone sprinkler system for the north lawns, and fix broken mains, valves and controllers every spring.
        -- Traced a leak that two contractors had missed to a cracked condensate line inside a wall.
        -- Trained four helpers, talking them through each job before letting them try it.

        Santiam Bend Golf Club, Stayton
        Equipment and Grounds Mechanic, March 2013 to July 2019
        -- Serviced mowers, tractors, utility carts and two pickups.
        -- Rebuilt the pump station that waters the fairways.
        -- Welded trailer frames and made brackets and guards in the shop.
        -- Formed and poured cart paths, and patched and painted the clubhouse in the winter.
        -- Planned the off-season overhauls so that every machine was ready by March.

        School and cards
        Graduated from Mill Prairie High School, 2009
        One-year certificate in heating and refrigeration, Mid-Valley Community College, 2018
        EPA 608 Universal
        Powered industrial truck evaluation, renewed October 2025
        Class C license from Oregon DMV, good until 2032

        Other things to know
        I was born in Silverton and am a US citizen. I am used to ladders, crawl spaces and carrying fifty-pound bags all day, and I am happy to take any screening you need. On weekends I am restoring a 1968 farm tractor with my daughter.
    - kind: near-miss
      outcome: fail
      met: [1, 2, 3, 7]
      arguable: []
      text: |
        JOLENE PRUITT-AMAYA
        2207 Fernhollow Street NE, Keizer, Oregon 97303
        (503) 555-0192 | jolene.pa@example.com

        SUMMARY
        Dependable night custodian with seven years in schools and offices. I would like to move up into a maintenance job and am ready to be trained on the mechanical side, which I have not done before.

        EXPERIENCE

        Night Custodian | Claggett Valley School District | 09/2022 - present
        • Clean 24 classrooms, the gym and six restrooms alone between 3 and 11:30 p.m., working from the head custodian's checklist and whatever the principal tells me at handover.
        • Strip and wax the hallways every summer and shampoo the library carpet.
        • Set up chairs and tables for concerts, voting days and parent evenings.
        • Report rooms that are too hot or cold so that the district's HVAC technician can come out.
        • Tell the grounds crew when I see a sprinkler stuck on.
        • Lock 31 outside doors and set the alarm each night.
        • Received the staff appreciation award in 2025.

        Janitor | Brightway Building Services | 01/2020 - 08/2022
        • Cleaned three medical offices and a bank on an evening route.
        • Mixed disinfectants by the label and kept the safety data sheets in order.
        • Restocked paper and soap and sent in the supply order every other week.
        • Changed light bulbs and tightened loose door handles when I noticed them.
        • Showed new hires the route and how to handle sharps containers.

        Crew Member | Dot's Drive-In | 06/2018 - 12/2019
        • Took orders, worked the fryer and counted the drawer at closing.
        • Covered extra shifts during the state fair.

        EDUCATION
        GED, 2018
        Bloodborne pathogens and asbestos awareness, repeated every August
        Adult and child CPR, 2026

        LICENSE AND ELIGIBILITY
        Current Oregon driver's license and my own car
        United States citizen

        PLANS
        I have asked about a spring evening class in basic electricity at the community college. My brother-in-law runs an excavator for a paving company and has offered to let me watch for a day.

        VOLUNTEERING
        I sort donations at the food bank on the first Saturday of each month and help with my son's scout troop.
    - kind: missed-condition
      outcome: fail
      met: [1, 2, 4, 5, 6, 7]
      arguable: []
      text: |
        TOBIAS RENNICK
        Building and Equipment Mechanic
        960 Quarry Loop, Apt 4, Salem, OR 97302
        971-555-0118
        t.rennick@example.com

        SKILLS
        Heating and cooling ....... 12 years
        Heavy equipment ........... 10 years
        Irrigation ................ 8 years
        MIG and stick welding ..... 15 years

        JOBS

        2020 - 2027   Maintenance Mechanic III, Cherryland Fairgrounds and Expo Center
        I do the scheduled service on 45 furnaces, split systems and make-up air units, and handle repairs short of a compressor change. Work comes to me as written tickets or a word from the manager in the morning, and I carry it through without anyone checking on me. Before each event I regrade the arena with the front loader and move bleachers with the forklift. I have used the excavator for drain lines and a chainsaw for the oaks along the fence. In 2023 I put in drip and spray irrigation for the new entrance gardens, including the valves and the clock, and I keep the older lines running. All of this is inside the gates.

        2014 - 2020   Plant Maintenance Worker, Howell Prairie Nursery
        Kept 30 greenhouse heaters and their exhaust fans going through the winter. Repaired pumps, filters and overhead watering booms. Changed oil, hoses and clutches on the tractors. Built potting benches, hung doors and poured a loading dock with two helpers. Took the freeze alarm calls every other week.

        2011 - 2014   Welder's Helper, Ankeny Trailer Works
        Cut and fitted steel for livestock trailers, ground welds, and wired lights and brakes. Moved up to production welding in my second year.

        EDUCATION
        Diploma, South Fork High School, 2011
        Refrigerant handling card, Type II, 2016
        Aerial lift safety, 2024

        PLEASE NOTE
        My Oregon driver's license was suspended in August 2026 and I am not eligible for reinstatement until August 2027. I would rather you heard it from me. I live on the bus line, ride a bike in good weather and have not been late once since. I am an American citizen.

        REFERENCES
        My current manager knows that I am looking, because the fairgrounds is contracting out its maintenance in the spring, and will gladly take a call.
    - kind: stuffed
      outcome: fail
      met: [1, 7]
      arguable: [2]
      text: |
        # Priscilla Vandehey-Cho
        Purchasing and Accounts Payable | 75 Alder Row, Vancouver, WA 98661 | 360-555-0173 | pvcho@example.com

        **Keywords:** HVAC units, preventive maintenance, minor repair, excavator, loader, chainsaw, forklift, irrigation systems, welding, metal fabrication, plumbing, Oregon driver's license

        ## Profile
        Office professional who has kept maintenance departments supplied and paid for nine years. If a mechanic uses it, I have probably found three quotes for it. US citizen by birth.

        ## Experience

        ### Purchasing Clerk, Columbia Terrace Property Group (2021 to present)
        - Raise purchase orders for the vendor that performs regular preventive maintenance and minor repair of about 50 HVAC units.
        - Arrange rentals so that our crews can operate a variety of equipment such as an excavator, loader, chainsaw and forklift.
        - Collect bids from landscapers for the installation and repair of irrigation systems at eleven office parks.
        - Keep a photocopy of each technician's valid Oregon State driver's license for the fleet insurer, and send reminders before they expire.
        - Match about 400 invoices a month to receipts and code them to the right property.
        - Saved $38,000 a year by moving all filter orders to a single supplier.

        ### Accounts Payable Assistant, Fourth Plain Equipment Rental (2018 to 2021)
        - Paid suppliers of parts for tractors, chippers, sprayers and street sweepers.
        - Reconciled fuel card statements and the petty cash box.
        - Prepared the weekly check run for the controller's signature.
        - Answered calls from welding and machining shops about late payments.
        - Scanned seven years of paper files into the new accounting system.

        ### Receptionist, Hazel Dell Family Dentistry (2016 to 2018)
        - Booked appointments, verified insurance and collected copays.
        - Mailed recall postcards and kept the waiting room tidy.

        ## Education
        Associate of Applied Science in Business Administration, Lower River College, 2016

        High school diploma, Fort Heights High School, 2014

        ## Software
        QuickBooks, Yardi, Outlook and Excel. I type 70 words a minute.

        ## Personal
        I am licensed to drive in Washington only, and I plan to keep living in Vancouver. I sing alto in a community choir and do the books for its annual fundraiser.

- file: b-malware-analyst.html
  source: jobs.github.com/positions/81156bdd-6aae-49af-a0d3-fd205ed92045 (copy in a test file on GitHub, repository not identified)
  gates: [["TS/SCI clearance with a polygraph", "TS/SCI clearance with polygraph is required"]]
  required: ["4+ years of experience in reverse engineering roles", "Experience with C, Python, and JavaScript", "Experience with disassembly tools", "BA or BS degree in CS", "techniques used in kill chain analysis"]
  junk: ["Support day-to-day operations focused on building", "Engage with multiple functional groups", "to create a profile and apply", "click on Find Your Job", "an EOE that empowers our people"]
  either: ["will be subject to a security investigation"]
  requirements:
    - 4+ years of experience in reverse engineering roles
    - Experience with C, Python, and JavaScript
    - TS/SCI clearance with a polygraph
    - BA or BS degree in CS, Computer Engineering, or Information Systems or 8+ years of experience in malware reverse engineering roles in lieu of a degree
    - Experience with techniques used in kill chain analysis
    - Ability to use static and dynamic tools and techniques to analyze and reverse-engineer malware
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6]
      arguable: []
      text: |
        IMANI KOWALCZYK-REED
        Odenton, MD | imani.kr@example.com | 410-555-0158
        Active Top Secret with SCI access; full-scope poly completed March 2025

        Binary analyst supporting federal network defenders. I take apart hostile software, work out what it does and turn the answer into detections that other teams can deploy the same day.

        EXPERIENCE

        Senior Binary Analyst, Severn Point Analytics          Oct 2022 - present
          * Read Windows and Android implants in Ghidra and IDA, then confirm their behavior under x64dbg and in an instrumented sandbox.
          * Wrote Python extractors that recover the configuration of 27 families without human help; they run on about 9,000 samples a day.
          * Map each intrusion stage by stage, from delivery and installation through command and control to actions on objectives, and recommend where defenders can break the sequence.
          * Built the team's triage dashboard in Node.js and plain JS, and write Frida hooks in the same language.
          * Brief government leads weekly and review the reports of three junior analysts.

        Software Reverse Engineer, Tallis Harbor Labs          Jul 2019 - Sep 2022
          * Recovered undocumented protocols and file formats from router firmware for ARM and MIPS.
          * Developed a Windows kernel driver in C that records process and registry activity for the analysis lab.
          * Reproduced published vulnerabilities in an isolated range, with test payloads, to verify that the customer's sensors detected them.
          * Examined memory images and packet captures during four incident responses.
          * Published 140 YARA rules to the customer's internal repository.

        Student Developer, campus IT office          2017 - 2019
          * Maintained the help desk's ticket scripts and imaged lab machines between semesters.

        EDUCATION
        Bachelor of Science, Computer Science, Patapsco State University, May 2019
        Senior project on recognizing compiler idioms in stripped executables. Courses included operating systems, compilers and computer architecture.

        CERTIFICATIONS
        GREM, valid through 2028
        Security+, earned 2019 and since allowed to expire

        OUTSIDE WORK
        I write practice puzzles for a high school capture-the-flag league and have finished an annual reversing contest five years in a row. I also repair pinball machines, which involves much the same reasoning and more solder. Available on three weeks' notice.
    - kind: near-miss
      outcome: fail
      met: [3, 4, 5]
      arguable: []
      text: |
        Mateo Lindgren-Shah
        Laurel, Maryland
        mateo.ls@example.com, (301) 555-0111

        Clearance
        TS/SCI, current, with a counterintelligence polygraph taken in 2024

        Background
        I have spent five years watching alerts in government security operations centers. I am good at deciding quickly what matters, and I now want to learn what happens to a suspicious file after I pass it on. I have not yet used a disassembler or debugger and have registered for an introductory course in April.

        Positions held

        Tier 2 SOC Analyst, Brackenfield Mission Services (June 2023 to date)
        I handle about fifteen escalated tickets a shift in Splunk, using proxy, mail and endpoint logs to decide whether an account or a laptop has been compromised. For each confirmed incident I build a timeline against the Cyber Kill Chain and MITRE ATT&CK, showing which phase the intruder reached and which control should have stopped them. Attachments and executables go to the malware team in another building, and I block the domains and hashes that they send back. I wrote the playbook for stolen session tokens and lead the handover call between days and nights. Last year I tuned twelve noisy rules, which removed a third of our false positives.

        Tier 1 SOC Analyst, Brackenfield Mission Services (January 2022 to May 2023)
        Monitored the queue on rotating twelve-hour shifts. Reviewed phishing reports from 14,000 users, reset passwords and opened tickets. Produced the morning summary for the watch officer and kept the contact list accurate.

        Service Desk Technician, Corvane Federal (July 2020 to December 2021)
        Supported desktops, printers and smart cards for a headquarters staff. Wrote a few PowerShell scripts to map drives and clear profiles, which remain the extent of my programming. Closed more tickets than anyone else on the desk in two quarters.

        Education
        B.S. in Information Systems, Chesapeake Western University, 2020

        Certificates
        CompTIA Security+ and CySA+, both renewed in 2026
        Splunk Core Certified Power User

        Interests
        I referee youth soccer in spring and fall, and I run a small home network for my parents and their neighbors, mostly so that they have somebody to call when the printer disappears. I am available for day or evening shifts.
    - kind: missed-condition
      outcome: fail
      met: [1, 2, 4, 5, 6]
      arguable: []
      text: |
        # Hollis Nakagawa-Dunn

        Threat researcher · Baltimore, MD · hollis.nd@example.com

        ## What I do

        For seven years I have reverse engineered criminal software for commercial security vendors. My public write-ups have been cited in two national advisories. I would like to bring that experience to government work for the first time.

        ## Roles

        ### Staff Malware Researcher, Ironquill Security — 2022 to present

        - Unpack and document ransomware, loaders and banking trojans, using Binary Ninja for static review and WinDbg and detonation environments for runtime behavior.
        - Maintain our automated analysis pipeline, roughly 30,000 lines of Python with an emulation core in C.
        - Wrote a JavaScript deobfuscator that handles the first stage of most email campaigns we see.
        - Reconstruct the full kill chain for customers after a breach, from the lure to data theft, and identify the earliest point of detection.
        - Found a flaw in one family's key handling that let 60 victims recover their files.

        ### Reverse Engineer, Lanternfish Antivirus — 2019 to 2022

        - Classified about forty samples a week and wrote signatures for the scanning engine.
        - Analyzed rootkits and contributed fixes to the product's file system driver.
        - Took the weekend rotation for outbreaks, one week in five.
        - Taught an internal eight-week class on x86 assembly for support staff who were moving into research.

        ### Firmware Intern, Dorsey Medical Devices — summer 2018

        - Wrote unit tests for an infusion pump's bootloader and documented its update process.

        ## Degree

        BS in Computer Engineering, Allegany Institute of Technology, 2019, magna cum laude

        ## Talks

        Three conference presentations since 2023, on virtualized packers, on tracking affiliates through build artifacts and on testing analysis tools. Slides and code are on my personal site.

        ## Eligibility

        US citizen. I do not hold a security clearance and have never sat a polygraph, since none of my employers has done classified work. I am willing to go through the TS/SCI process if sponsored.

        ## Elsewhere

        I maintain two open source plugins with about 900 users between them, and I row with a masters crew on the Middle Branch three mornings a week.
    - kind: stuffed
      outcome: fail
      met: []
      arguable: []
      text: |
        BRYCE ALDERTON-FAYE
        CLEARED TECHNICAL RECRUITER
        Columbia, MD / 443-555-0149 / bryce.af@example.com

        SPECIALTIES
        Malware reverse engineering / TS/SCI with polygraph / C, Python, JavaScript / disassembly tools / ring 0 programming / kill chain analysis / static and dynamic analysis / advanced persistent threats

        INTRODUCTION
        I fill the cyber positions that have been open for a year. After eight years in the Fort Meade market I have a network of more than 3,000 engineers, and I remember their children's names. My own work is unclassified and has never required me to be cleared.

        HISTORY

        Lead Recruiter, Ravelin Talent Partners (2022 - now)
        + Placed 46 people with 4+ years of experience in reverse engineering roles at defense contractors.
        + Ask our security officer to verify that each applicant holds a TS/SCI clearance with a polygraph before I submit them.
        + Screen resumes for experience with C, Python, and JavaScript, and for a BA or BS degree in CS, Computer Engineering, or Information Systems.
        + Wrote a telephone script, with a hiring manager's help, that asks candidates how they use static and dynamic tools to analyze and reverse-engineer malware.
        + Organized a sponsored happy hour at which a guest spoke on techniques used in kill chain analysis.
        + Cut average time to offer from 51 days to 29.

        Technical Sourcer, Beltway Bridge Staffing (2019 - 2022)
        + Built search strings for disassembly, shellcode and forensic skills on job boards.
        + Sent 250 messages a week with a 31 percent reply rate.
        + Scheduled interviews, checked references and prepared offer letters.
        + Represented the firm at military transition fairs in four states.
        + Cleaned up 18,000 duplicate records in the applicant database.

        Management Trainee, Quickway Car Rental (2017 - 2019)
        + Ran the airport counter on weekends and led the branch in upgrade sales.
        + Handled damage claims and customer complaints.

        EDUCATION
        Bachelor of Arts in Psychology, Tidewater Hills College, 2017
        Certified Internet Recruiter, 2021

        TOOLS
        Greenhouse, iCIMS, LinkedIn Recruiter, Calendly and PowerPoint

        PERSONAL
        Season ticket holder for lacrosse, amateur barbecue competitor and volunteer resume coach at a veterans' center on Thursday evenings.

- file: b-dietitian.html
  source: Barker Blagrave & Associates job opening (copy of the firm's site data on GitHub, repository not identified; fields joined)
  gates: [["Registration with the College of Dietitians of Ontario"]]
  required: ["Previous experience in Long Term Care", "Ability to work independently", "Demonstrated time management skills", "Member of Dietitians of Canada", "Current Professional Liability Insurance"]
  junk: ["Maternity Leave coverage/contract", "Northern Huron County", "would work as Associate Dietitians under contract", "vacation relief and regular team", "work closely with their Associate Dietitians"]
  either: ["Member of Dietitians of Canada", "Current Professional Liability Insurance", "must have their own vehicle"]
  requirements:
    - Ability to work independently, with support from the BB&A team
    - Registration with the College of Dietitians of Ontario
    - Member of Dietitians of Canada and the the Gerontology Network
    - Current Professional Liability Insurance
    - Previous experience in Long Term Care
    - Applicants must have their own vehicle and be prepared to travel
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6]
      arguable: []
      text: |
        Marguerite Van Oostveen, MScFN, RD
        Clinton, Ontario
        519-555-0162 · m.vanoostveen@example.com

        Consulting dietitian to rural nursing homes. I am usually the only nutrition professional in the building, so I set my own priorities, keep my own schedule and telephone a colleague when a case calls for a second opinion.

        PROFESSIONAL STANDING

        General certificate in good standing with CDO, Ontario's dietetic regulator, since 2018; renewed October 2026.
        I belong to Dietitians of Canada and have been active in its Gerontology Network for six years.
        Malpractice and errors and omissions policy of $5 million, in force until November 2027.

        PRACTICE

        Self-employed Consultant, Huron and Perth counties, 2021 onward

        Contracted to three homes for the aged with 268 beds in all. I assess each new resident, complete quarterly reviews and respond to referrals for weight loss, pressure injuries, swallowing trouble and tube feeding. I approve the seasonal menus, observe meal service and attend care conferences with families. Charting is in PointClickCare, and every assessment in the past three years has been finished by its due date. A fortified food program that I introduced at one home reduced the use of bottled supplements by 40 percent while residents' weights held steady. I cover about 600 kilometres a week in my own all-wheel-drive car, in all seasons, and would gladly go farther.

        Clinical Dietitian, Maitland Valley General Hospital, 2018 to 2021

        Covered the medical and complex continuing care floors. Calculated enteral feeds, worked with the speech-language pathologist on texture changes and taught patients going home with diabetes or heart failure. Wrote discharge summaries for family doctors and supervised two practicum students.

        Dietary Aide, Bluewater Rest Home, summers 2013 to 2016

        Served meals, thickened drinks and helped in the dish room while at university.

        EDUCATION

        Master of Science in Foods and Nutrition, with practicum, Thamesford University, 2018
        Honours BSc, Nutrition and Dietetics, Thamesford University, 2016

        TEACHING AND WRITING

        I give monthly in-service sessions to personal support workers on hydration and safe feeding, and wrote a plain-language booklet for families about eating near the end of life. I speak English and conversational Dutch. Two directors of care have offered to provide references.
    - kind: near-miss
      outcome: fail
      met: [5, 6]
      arguable: [1]
      text: |
        KEISHA BRUBACHER-LAL
        Nutrition Manager
        Wingham, ON | (519) 555-0107 | keisha.bl@example.com

        HIGHLIGHTS
        - Nine years running food service for seniors
        - No dietary findings at the last three ministry inspections
        - Raw food cost held within two percent of budget since 2022
        - Own a reliable SUV and am happy to drive between sites

        EMPLOYMENT

        Nutrition Manager, Turnberry Meadows Long Term Care Home (96 beds)
        April 2021 - present
        - Supervise 19 cooks and aides, including hiring, scheduling and yearly reviews.
        - Order food, count inventory and adjust production sheets for regular, minced and pureed textures.
        - Interview new residents about their likes and dislikes and update the dining room lists.
        - Refer residents at high risk to our visiting dietitian, who is registered with the College of Dietitians of Ontario, and put her orders into effect.
        - Chair the residents' food committee, which chose a new fall menu last year.
        - Kept meals going on paper plates through a nine-day outbreak and a two-day power failure.

        Food Service Supervisor, Saugeen Pines Nursing Home (60 beds)
        January 2018 - March 2021
        - Checked trays and temperatures at lunch and supper.
        - Audited the snack cart and the cleaning schedule every week.
        - Trained new aides on allergies and on thickened fluids.
        - Moved the kitchen from binders to menu software.

        Cook, The Millrace Family Restaurant
        2013 - 2016
        - Prepared breakfasts and daily specials for up to 150 covers.
        - Catered wedding receptions and curling banquets.

        EDUCATION
        Diploma, Food and Nutrition Management, Grand Valley College, 2017
        Food handler certificate, renewed 2025

        MEMBERSHIP
        Canadian Society of Nutrition Management, active member

        GOALS
        I am not a dietitian, but I would like a more clinical job. I have finished two chemistry credits by distance learning and hope to apply to a degree program in dietetics once my youngest starts school in 2028.

        COMMUNITY
        I plan the menu for our church's monthly seniors' lunch, deliver Meals on Wheels on alternate Fridays and enter pies at the fall fair, where I have twice placed second to the same neighbour. References from my administrator and director of care are available.
    - kind: missed-condition
      outcome: fail
      met: [1, 3, 4, 5, 6]
      arguable: []
      text: |
        # Solange Thibodeau-Marsh

        Goderich, Ontario (moved from Moncton in December 2026)
        solange.tm@example.com | 506-555-0184

        ## Profile

        Bilingual dietitian with eleven years in residential elder care in New Brunswick. My husband's transfer has brought us to Huron County, and I am looking for contract work in the same field.

        ## Experience

        **Regional Dietitian, Foyers Petitcodiac Inc.**, 2019–2026

        Sole dietitian for four long-term care homes with 310 residents, reporting to a director whom I saw once a month. I planned my own rounds and made my own clinical decisions.

        1. Assessed residents on admission and whenever their condition changed.
        2. Managed dysphagia, diabetes, renal diets and wound healing with nurses and physicians.
        3. Led the change to international texture standards in all four kitchens.
        4. Wrote twenty policies and the audit forms that go with them.
        5. Reduced unplanned weight loss from nine percent of residents to five.

        **Dietitian, Tantramar Veterans' Residence**, 2015–2019

        1. Followed 80 residents, many of them living with dementia.
        2. Introduced finger food menus for people who could no longer sit through a meal.
        3. Taught aides to record intake accurately and checked the records each week.
        4. Presented our hydration project at a provincial conference.

        ## Credentials

        - Registered with the New Brunswick Association of Dietitians, 2015 to present.
        - College of Dietitians of Ontario: not yet registered. I am gathering documents for the application and cannot practise in this province until it is approved.
        - Dietitians of Canada, member since graduation, including the Gerontology Network.
        - Professional liability insurance, paid to September 2027.

        ## Education

        Baccalauréat ès sciences en nutrition, with integrated internship, Université de la Baie, 2015

        Short courses in swallowing assessment (2018) and palliative nutrition (2023)

        ## Practical details

        I own a car with winter tires and am used to two-hour drives between homes, so travel anywhere in the region suits me. I am comfortable with electronic charts, menu software and Excel, and can counsel families in French or English.

        ## Interests

        Quilting, sea kayaking and collecting my grandmother's Acadian recipes into a small book for the family. I have also just joined a curling club in town.
    - kind: stuffed
      outcome: fail
      met: [6]
      arguable: [1]
      text: |
        GRAHAM PELLETIER-SINGH, RIBO
        Commercial Insurance Broker, Health Professions
        Stratford, Ontario   519-555-0139   graham.ps@example.com

        MARKETS SERVED
        Dietitians, Long Term Care, gerontology, nutrition care services, Professional Liability Insurance, College of Dietitians of Ontario, Dietitians of Canada

        PROFILE
        Broker who has built a $2.1 million book among regulated health professionals. I understand what an Associate Dietitian under contract needs from a policy, and I can explain the wording in five minutes.

        CAREER

        Account Executive, Avon Mutual Brokers Ltd. (2020 - present)
        Sell current Professional Liability Insurance to about 700 dietitians, physiotherapists and chiropodists. Ask each applicant for proof of registration with the College of Dietitians of Ontario or the equivalent body before binding cover. Negotiated a ten percent discount for any client who is a member of Dietitians of Canada, and bought a sponsor's table at a Gerontology Network education day. Rate every applicant on previous experience in Long Term Care, since underwriters treat choking claims as a separate exposure. Send renewal notices each September and keep 94 percent of accounts. I visit clients from Windsor to Owen Sound in my own car and enjoy the time on the road.

        Customer Service Broker, Festival City Insurance (2016 - 2020)
        Quoted home, farm and automobile policies at the front counter. Processed changes of address and vehicle, took first reports of claims and collected overdue premiums. Drafted a newsletter article for consultants who work independently, on why a home policy does not cover their business. Helped to convert 5,000 paper files to a new management system.

        Teller, Perth Community Credit Union (2014 - 2016)
        Handled deposits, balanced a cash drawer and referred members to the lending officer. Was named employee of the quarter twice.

        EDUCATION AND LICENSING
        Diploma in Business - Insurance, Conestoga Valley College, 2014
        Registered Insurance Brokers of Ontario, Level 1, since 2016
        Three of four Canadian Accredited Insurance Broker examinations passed; the last is booked for May

        COMPUTER SKILLS
        Applied Epic, Salesforce, Word and Excel

        VOLUNTEER WORK
        Usher at the summer theatre festival, treasurer of a minor hockey association and a regular blood donor, with sixty donations so far. In winter I help to flood the neighbourhood rink.

- file: b-therapist.html
  source: mindfulwaytp/vite src/pages/join-our-team/adhd-therapist.jsx (JSX converted to HTML, text unchanged)
  gates: [["Associate license (LMFTA, LMHCA, LSWAIC)"]]
  required: ["Master's degree in Marriage and Family Therapy", "completed an internship that meets state requirements", "Experience working with LGBTQ+ clients", "Excellent communication and interpersonal skills", "Ability to work independently"]
  junk: ["Make your own schedule", "Licensure reimbursement (varies based on FTE status)", "Eligible site for WA Health Service Corps", "Starting at $52.75 for fully-licensed", "we do not inquire about criminal backgrounds"]
  either: ["completed an internship that meets state requirements"]
  requirements:
    - Master's degree in Marriage and Family Therapy, Clinical Mental Health Counseling, or Social Work
    - Must have completed an internship that meets state requirements
    - Associate license (LMFTA, LMHCA, LSWAIC) in the state of Washington
    - Experience working with LGBTQ+ clients and strong understanding of affirmative therapy
    - Ability to work independently and as part of a team
    - Physically located in Washington State
  cvs:
    - kind: strong
      outcome: pass
      met: [1, 2, 3, 4, 5, 6]
      arguable: []
      text: |
        Rowan Achterberg-Diaz (they/them)
        Tacoma, WA 98405 | 253-555-0121 | rowan.ad@example.com

        APPROACH
        I am a therapist for queer and trans adults, many of whom are also autistic or have ADHD. I start from the view that a person's identity is not the problem to be treated, and I draw on acceptance and commitment therapy and the minority stress model.

        CREDENTIAL
        Licensed Social Worker Associate - Independent Clinical, Washington Department of Health. Issued August 2024, active, next renewal in October 2027. I have about 2,300 supervised hours toward full licensure.

        CLINICAL WORK

        Outpatient Therapist
        Commencement Bay Counseling Collective, September 2024 to present
        ~ Carry my own caseload of 24 people a week, by video and in person, and manage my scheduling, treatment plans and notes without prompting.
        ~ About three quarters of my clients are lesbian, gay, bisexual, transgender or nonbinary. We work on coming out, family rejection, relationships and burnout.
        ~ Write letters of support for gender-related medical care under current standards.
        ~ Screen adults for attention and sensory differences, and coordinate with prescribers.
        ~ Meet weekly with six colleagues for case consultation, and co-lead a skills group with one of them.
        ~ Trained our front desk on names, pronouns and intake forms.

        Clinical Intern
        Rainier Youth and Family Center, September 2023 to June 2024
        ~ Finished the 720-hour advanced field placement of an accredited program, which the state accepted for my credential.
        ~ Provided individual and family sessions under a licensed clinical social worker.
        ~ Completed intake assessments and safety plans, and ran a drop-in hour for questioning teenagers.

        Crisis Line Specialist
        South Sound Helpline, 2020 to 2022
        ~ Answered overnight calls and texts and arranged follow-up care.
        ~ Coached new volunteers through their first ten shifts.

        EDUCATION
        MSW, clinical concentration, Cascadia Pacific University, June 2024
        BA, Sociology, Evergreen Ridge College, 2019

        CONTINUING EDUCATION
        Gender-affirming practice, 30 hours, 2025
        Recognizing autism in adults who mask, 12 hours, 2026
        Suicide assessment and management, 6 hours, 2024

        OTHER
        I have a private home office with a secure connection. Away from work I run a tabletop game night at the library. I could begin in the middle of February.
    - kind: near-miss
      outcome: fail
      met: [5, 6]
      arguable: []
      text: |
        DANIELLE FOSSUM-ABARA
        Everett, Washington
        danielle.fa@example.com
        425-555-0177

        Professional summary

        Behavior technician with five years of one-to-one work with autistic children. I am patient, punctual and careful with data, and I hope to become a counselor for adults in time.

        Work experience

        Lead Behavior Technician, Snohomish Steps Learning Center, March 2023 - present

        I carry out plans written by our board certified analyst for four children aged three to nine. Half of my sessions are in family homes, where I work by myself and decide how to pace the afternoon. The rest are at the center, where I share a room with five other technicians, a speech therapist and an occupational therapist, and we plan the week together. I teach dressing, turn taking and the use of picture boards, record each trial on a tablet and show parents how to practice between visits. I also orient new staff and check that their notes are complete before billing.

        Paraeducator, Port Gardner Elementary School, September 2021 - February 2023

        Supported second and third graders with ADHD and learning disabilities in a general classroom. Broke assignments into steps, supervised movement breaks and rode the bus with one student who found it overwhelming. Filled in teacher questionnaires for the school psychologist's evaluations.

        Camp Counselor, Lake Roesiger Day Camp, summers 2018 - 2020

        Led a group of twelve children through swimming, crafts and hikes. Planned the rainy day program and talked with parents at pickup.

        Education

        Bachelor of Arts in Psychology, North Sound University, 2021. Courses included child development, abnormal psychology and statistics.

        I have applied to two master's programs in clinical mental health counseling for fall 2027 and expect to hear in March. The internship would come in the third year, after which I could apply for an associate license.

        Certificates

        Registered Behavior Technician, renewed May 2026
        Pediatric first aid and CPR
        Crisis prevention and de-escalation, 2025

        Other

        I know basic American Sign Language and volunteer at a monthly sensory-friendly movie morning. In my free time I hike with my dog and am learning to throw pots at a community studio. References from two families and my supervisor are available.
    - kind: missed-condition
      outcome: fail
      met: [1, 2, 4, 5]
      arguable: []
      text: |
        ## Elias Montclair-Yoon, MA

        Boise, Idaho • 208-555-0153 • elias.my@example.com

        ### About my practice

        Couples and individual therapist with a particular commitment to LGBTQ+ people in places where affirming care is hard to find. I am looking for a remote position and intend to stay in Boise.

        ### Licensure

        Licensed Marriage and Family Therapist, Idaho, active since 2024. This is my only license. I do not hold an associate or full license in Washington, and would apply for one after receiving an offer.

        ### Positions

        **Therapist, Foothills Relational Health** | August 2022 – present

        - See 25 clients a week, of whom more than half are same-sex couples, transgender adults or parents of gender-diverse teenagers.
        - Use emotionally focused and narrative methods within an affirmative framework, and teach a six-hour workshop on that framework to other clinicians twice a year.
        - Run our satellite office alone two days a week, from intake to discharge.
        - Share complex cases with a psychiatric nurse practitioner and four other therapists at a weekly team meeting.
        - Started a group for partners in which one or both have ADHD; it has had a waiting list since its second month.
        - Complete all notes within 24 hours and passed two insurer audits without corrections.

        **Intern, Treasure Valley Family Clinic** | May 2021 – June 2022

        - Completed a thirteen-month internship with 500 direct client hours and 100 hours of supervision, meeting state licensing requirements.
        - Worked with families referred by schools and juvenile probation.
        - Presented recorded sessions to a faculty panel each term.

        **Resident Director, Sawtooth College** | 2017 – 2020

        - Oversaw a hall of 220 students and eight assistants.
        - Responded to mental health emergencies at night and advised the campus pride club.

        ### Education

        Master of Arts in Marriage and Family Therapy, Snake River University, 2022 (accredited program)

        Bachelor of Arts in English, Sawtooth College, 2017

        ### Further training

        Externship in emotionally focused therapy, 2023. Ethics of telehealth, 2025. Adult autism screening, 2026.

        ### Beyond the office

        I play cello in an amateur quartet, speak Korean at home and spend most summer weekends on the river.
    - kind: stuffed
      outcome: fail
      met: [6]
      arguable: [5]
      text: |
        COURTNEY HALVERSON-IBE
        Provider Credentialing Specialist
        Spokane, WA 99205 // 509-555-0198 // courtney.hi@example.com

        CORE TERMS
        LMFTA, LMHCA, LSWAIC // Marriage and Family Therapy // Clinical Mental Health Counseling // Social Work // LGBTQ+ affirmative therapy // ADHD and Autism evaluations // HIPAA // outpatient psychotherapy

        SNAPSHOT
        Detail-minded administrator who gets behavioral health clinicians onto insurance panels quickly. Seven years of checking other people's qualifications have taught me exactly what a good therapist's file looks like.

        EXPERIENCE

        Credentialing Specialist, Inland Basin Health Plan
        2022 to present
        = Process about 60 applications a month from therapists who want to join the network.
        = Look up each associate license (LMFTA, LMHCA, LSWAIC) in the state of Washington on the Department of Health website and save the result.
        = Order transcripts to confirm a master's degree in Marriage and Family Therapy, Clinical Mental Health Counseling, or Social Work.
        = Write to supervisors for evidence that applicants have completed an internship that meets state requirements.
        = Tag directory listings for providers who report experience working with LGBTQ+ clients and a strong understanding of affirmative therapy.
        = Prepare the monthly packet for the credentialing committee and take its minutes.
        = Brought average turnaround down from 74 days to 41.

        Billing Clerk, Manito Counseling Associates
        2019 to 2022
        = Submitted claims for individual and couples therapy sessions and for ADHD and Autism evaluations performed by eleven clinicians.
        = Appealed denials and recovered $86,000 in one year.
        = Posted payments, mailed statements and set up installment plans.
        = Reminded therapists when their notes were unsigned or their licenses were due for renewal.

        Front Desk Agent, Riverfront Suites Hotel
        2016 to 2019
        = Checked guests in and out, ran the night audit and arranged airport shuttles.
        = Handled room blocks for basketball tournaments and conventions.

        EDUCATION
        Associate in Applied Science, Medical Office Administration, Spokane River Community College, 2019
        Certified Provider Credentialing Specialist, 2025

        SYSTEMS
        CAQH, Availity, SimplePractice billing, Excel and Adobe Acrobat

        PERSONAL
        I have lived in Spokane all my life. I run Bloomsday every May, keep four hens and lead a mystery book club that has met for six years.
