# Fictional adverts and CVs, written and labelled by a language model. Do not tune the embedded judge to them.
# The format is that of cvs-tuning.yaml.
- title: Veterinary Nurse (Cork)
  requirements:
    - You must be registered with the Veterinary Council of Ireland
    - Degree or diploma in veterinary nursing
    - At least 3 years' experience in a small animal practice
    - Experience monitoring anaesthesia
    - Able to take radiographs
    - Experience taking blood samples
    - You have run nurse clinics for pet owners
    - Experience ordering and controlling stock
    - Experience mentoring students is an advantage
    - Willing to work night shifts
  cvs:
    - outcome: pass
      met: [1, 2, 3, 4, 5, 6, 7, 9, 10]
      text: |
        # Siobhán Keane
        Registered veterinary nurse (Veterinary Council of Ireland). Glad to take my share of nights.
        ## Experience
        **Senior Nurse, Lee Valley Cat and Dog Hospital**, 2019 - present
        - Monitor anaesthetised patients through about 25 operations a week.
        - Position patients and take X-rays; draw blood and place IV catheters.
        - Hold weight and puppy clinics for owners twice a week.
        - Coach two student nurses on placement each year.
        ## Education
        BSc in Veterinary Nursing, 2019
    - outcome: fail
      met: [8, 10]
      text: |
        Conor Walsh
        Animal lover with no veterinary qualification or registration.

        WORK
        Assistant Manager, Paws Pet Supplies, 2020 - present
        Place the weekly orders with suppliers and run the stock counts.

        I took my own dog through X-rays and surgery last year, which got me interested in nursing. Available for nights.
    - outcome: undecided
      met: [2, 3, 4, 5, 6, 7, 8, 10]
      text: |
        # Inês Carvalho
        ## Experience
        Veterinary Nurse, Clínica do Bairro (dogs, cats and rabbits), Porto, 2020 - 2026
        - Monitored general anaesthesia and recovery.
        - Took radiographs and collected blood for the in-house laboratory.
        - Led my own dental care and senior pet consultations with owners.
        - Ordered medicines and kept the inventory.
        ## Education
        Degree in Veterinary Nursing, 2020
        ## Availability
        Any shift, including overnight.
    - outcome: fail
      met: [1, 2, 6]
      text: |
        # Aoife Brennan
        On the Veterinary Council of Ireland register since August 2026.
        ## Education
        Diploma in Veterinary Nursing, 2026
        ## Experience
        Nurse, Blackwater Equine Stud, September 2026 - present
        - Take blood from mares and foals and change dressings.
        ## Availability
        Daytime hours only.
- title: HGV Class 1 Driver (Doncaster)
  requirements:
    - A valid category C+E licence is essential
    - Current Driver CPC
    - Two or more years driving articulated lorries
    - Knowledge of drivers' hours and tachograph rules
    - Experience with refrigerated loads
    - Experience carrying out daily vehicle checks
    - Multi-drop delivery experience
    - Forklift certificate
    - No penalty points on your licence
    - Prepared to spend nights away from home
  cvs:
    - outcome: fail
      met: [6, 7, 9]
      text: |
        # Jamie Holroyd
        Clean car licence (category B only). Saving up for HGV lessons.
        ## Experience
        Van Courier, Swiftbox Parcels, 2021 - present
        - Deliver to around 130 addresses a day.
        - Check tyres, lights and oil before every shift.

        I need to be home every evening.
    - outcome: pass
      met: [1, 2, 3, 4, 5, 6, 7, 9, 10]
      text: |
        MAREK ZIELINSKI
        Valid C+E licence, no points. Driver CPC until May 2029. Happy to sleep in the cab during the week.

        EMPLOYMENT
        Artic Driver, Polar Link Foods, 2018 - present
        Take chilled and frozen trailers to six to ten supermarkets a shift.
        Complete a walkaround inspection each morning and report defects.
        Plan breaks within drivers' hours rules; no tachograph infringements in eight years.
    - outcome: fail
      met: [4, 8]
      text: |
        # Denise Ackroyd
        ## Experience
        Transport Clerk, Trentside Haulage, 2019 - 2026
        - Analysed tachograph data and briefed drivers on hours limits.
        - Booked CPC courses for 30 Class 1 drivers.
        ## Certificates
        Counterbalance forklift, renewed 2025
        ## Other
        I do not hold a driving licence of any kind.
    - outcome: pass
      met: [1, 2, 3, 4, 6, 7, 8, 10]
      text: |
        # Paul Oyelaran
        ## Licences
        Class 1 (C+E), valid to 2030, with three points for speeding. Driver CPC to 2028. Reach and counterbalance forklift certificates.
        ## Experience
        Driver, Northern Timber Distribution, 03/2022 - 12/2026
        - Drove 44-tonne articulated flatbeds, with up to eight deliveries a day to builders' merchants.
        - Did daily pre-use vehicle checks.
        - Trained new starters in tachograph use and legal rest periods.
        ## Availability
        Open to nights out.
- title: Payroll Specialist (Toronto)
  requirements:
    - Must be legally entitled to work in Canada
    - 3+ years of payroll processing experience
    - Experience with ADP, Dayforce or a similar payroll system
    - Experience preparing T4s and Records of Employment
    - Payroll Compliance Professional (PCP) designation
    - Advanced Excel skills
    - Experience reconciling accounts to the general ledger
    - Experience administering employee benefits
    - Experience with a unionized workforce
    - Fluency in French is an asset
  cvs:
    - outcome: fail
      met: [2, 3, 6, 7, 8, 9]
      text: |
        # Brandon Keller
        Buffalo, NY. I am not authorized to work in Canada and would need an employer-sponsored permit.
        ## Experience
        Payroll Analyst, Erie Castings, 2018 - present
        - Run weekly payroll in ADP for 700 employees under two union contracts.
        - Issue W-2s and tie payroll accounts out to the general ledger.
        - Manage enrollment in the health and retirement plans.
        ## Skills
        Excel (Power Query, pivot tables, macros)
    - outcome: pass
      met: [1, 2, 3, 4, 5, 6, 7, 8, 10]
      text: |
        # Mélanie Tremblay, PCP
        Toronto | Canadian citizen | French (native), English (fluent)
        ## Experience
        ### Payroll Coordinator, Lakefront Software (2020 – present)
        - Process biweekly pay for 450 salaried staff in Dayforce.
        - Prepare year-end T4s and issue ROEs.
        - Reconcile payroll liabilities to the GL each month.
        - Enrol employees in the dental, health and pension plans and process changes.
        - Built variance reports in Excel with XLOOKUP, pivot tables and VBA.
    - outcome: fail
      met: [1, 6, 7]
      text: |
        Nikhil Rao
        Permanent resident of Canada

        Experience
        Accounts Payable Clerk, Don Mills Furniture, 2023 to date
        Enter supplier invoices in QuickBooks and reconcile vendor accounts to the general ledger.

        Skills
        Advanced Excel, beginner French

        I plan to start the PCP courses this spring and move into payroll.
    - outcome: undecided
      met: [2, 3, 4, 5, 6, 7, 8, 9]
      text: |
        # Grace Lim
        ## Experience
        Senior Payroll Officer, Pacific Shared Services (remote), 2019 - 2026
        - Ran payroll in ADP Workforce Now for Canadian clients, including a unionized food plant.
        - Produced T4 slips and Records of Employment.
        - Balanced payroll journals against the general ledger.
        - Administered group benefits for 900 employees.
        ## Qualifications
        Payroll Compliance Professional, 2022. Microsoft Excel Expert certificate.
- title: Secondary Mathematics Teacher (Wellington)
  requirements:
    - You must hold a current New Zealand practising certificate for teaching
    - Bachelor's degree in mathematics or statistics
    - At least four years of secondary school teaching
    - Experience teaching calculus
    - Experience with NCEA assessment
    - Evidence of raising student achievement
    - Experience supporting students with additional learning needs
    - Use of digital tools such as Desmos or GeoGebra in lessons
    - Experience in a pastoral care role
    - You have coached a sports team or run a school club
  cvs:
    - outcome: pass
      met: [1, 2, 3, 4, 5, 6, 8, 9, 10]
      text: |
        # Hemi Parata
        New Zealand teaching practising certificate, valid until 2029.
        ## Experience
        **Mathematics Teacher, Harbour View High School**, 2018 - present
        - Teach Years 9 to 13, including Level 3 calculus, with Desmos activities.
        - Write and moderate NCEA internal assessments.
        - Lifted the Year 12 pass rate from 64% to 83%.
        - As Year 10 dean, look after the wellbeing and attendance of 180 students.
        - Coach the senior volleyball team.
        ## Education
        BSc (Mathematics), 2016
    - outcome: fail
      met: [2, 3, 4, 6, 7, 8]
      text: |
        Charlotte Webb
        Bristol, England. I do not have a New Zealand practising certificate and have not applied for one yet.

        TEACHING
        Maths Teacher, Avonbank Secondary School, 2017 - 2026
        Taught differentiation and integration at A level using GeoGebra.
        Improved GCSE results by half a grade on average.
        Adapted lessons for pupils with dyslexia and autism.

        EDUCATION
        BSc Statistics, 2016
    - outcome: fail
      met: [1, 7, 10]
      text: |
        # Lucy Fa'alogo
        Current New Zealand practising certificate.
        ## Experience
        Year 2 Teacher, Tawa Ridge Primary School, 2021 - present
        - Teach reading, writing and number skills to six-year-olds.
        - Write individual education plans for children with learning difficulties.
        - Run the school gardening club.
        ## Education
        Bachelor of Arts in History, 2019. Graduate Diploma in Primary Teaching, 2020.
    - outcome: fail
      met: [2]
      text: |
        # Daniel Cho
        Analyst considering a career change. No teacher training or practising certificate so far.
        ## Experience
        Pricing Analyst, Southern Star Insurance, 2020 - 2026
        - Built claims models in R using calculus and probability theory.
        ## Education
        BSc in Mathematics, 2019. NCEA Level 3 with Excellence, 2016.
        ## Interests
        Playing football, chess
- title: Pastry Chef (Chicago)
  requirements:
    - A current food safety manager certification is mandatory
    - Five or more years in professional pastry kitchens
    - Diploma or degree in baking and pastry arts
    - Skilled in laminated doughs
    - Experience tempering chocolate
    - Experience developing dessert menus
    - Experience controlling food costs
    - You have trained or supervised other cooks
    - Experience with gluten-free or vegan baking
    - Available for early morning shifts
  cvs:
    - outcome: undecided
      met: [2, 3, 4, 5, 6, 7, 8, 10]
      text: |
        # Camille Roux
        Pastry chef, available from 4 a.m.
        ## Experience
        Head Pastry Chef, Maison Verlaine, 2017 - 2026
        - Made croissants and puff pastry daily, and tempered couverture for bonbons.
        - Created a new dessert menu each season.
        - Cut ingredient costs from 31% to 26% of sales.
        - Led and trained four pastry cooks.
        ## Education
        Diploma in Pastry and Baking Arts, 2016
    - outcome: fail
      met: [9, 10]
      text: |
        Megan Doyle
        Keen home baker with no professional kitchen experience or food safety certification.

        Receptionist, Lakeview Dental, 2019 - present
        Answer phones and schedule appointments.

        I bake vegan and gluten-free cakes for friends most weekends. Early starts suit me.
    - outcome: pass
      met: [1, 2, 4, 5, 6, 7, 8, 9, 10]
      text: |
        # Andre Whitfield
        ServSafe Food Protection Manager, valid through 2029. Learned on the job, with no culinary school. Prefer the dawn shift.
        ## Experience
        **Pastry Sous Chef**, The Alder Room, 06/2022 - Present
        - Design the plated dessert list, including vegan and gluten-free cakes.
        - Cost every recipe and keep food spending within budget.
        - Supervise three cooks.

        **Pastry Cook**, Fulton Bakehouse, 02/2018 - 05/2022
        - Laminated croissant and Danish dough and tempered chocolate for decorations.
    - outcome: fail
      met: [1, 7, 8]
      text: |
        # Victor Salinas
        Certified Food Protection Manager (expires 2028).
        ## Experience
        Kitchen Manager, Big Sal's Burgers, 2019 - 2026
        - Trained and supervised ten grill cooks.
        - Reduced food costs by 9% through portion control.
        - Bought in desserts from a local bakery.
        ## Availability
        Afternoons and evenings only.
