"""The vocabulary of the sample corpus. Every university, person and paper in it is invented."""

UNIVERSITIES = ["ashgrove", "brindlemoor", "corvale", "dunmere", "eldwick", "fennhollow"]
SYLLABLES = (
    "al bre cor da el fen gal hi ith jo kes lu mar ny or pel qui ros sa tev ul vor"
).split()

AREAS = {
    "systems": "operating systems, file servers, network protocols, distributed storage, "
    "compilers, virtual memory, packet routing, fault tolerance, parallel machines, caching, "
    "scheduling, transaction processing",
    "theory": "graph algorithms, complexity classes, formal logic, cryptography, approximation, "
    "randomized algorithms, automata, type theory, lower bounds, geometry, combinatorics, "
    "program verification",
    "learning": "neural networks, decision trees, computer vision, speech recognition, robot "
    "planning, text classification, clustering, probabilistic models, information retrieval, "
    "machine translation, knowledge bases, game playing",
}
VENUES = ["Workshop on", "Journal of", "Symposium on", "Letters in"]
PAPER_TITLES = [
    "A simple approach to {topic}",
    "On the limits of {topic}",
    "Measuring {topic} in practice",
    "From {topic} to {other}",
    "What {topic} can learn from {other}",
]
HOBBIES = [
    "hiking",
    "chess",
    "the cello",
    "baking",
    "rowing",
    "photography",
    "old films",
    "gardening",
]

SENTENCES = {
    "course": [
        "This course introduces {topic} and {other}.",
        "Lectures meet twice a week in room {number}.",
        "Homework is due at the start of class, and late work loses marks.",
        "The midterm exam covers {topic}.",
        "Office hours are held by {name} after the lecture.",
        "The textbook is on reserve in the library.",
        "Grades come from assignments, a final exam and a team project.",
        "Students should have taken an introduction to programming.",
        "Notes and solutions on {topic} are posted every week.",
        "The seminar reads recent papers on {other}.",
        "Ask the teaching assistant about the syllabus.",
    ],
    "faculty": [
        "My research interests include {topic} and {other}.",
        "I received my doctorate in {year} and joined the department soon after.",
        "Professor {name} chairs the committee on {topic}.",
        "I teach a graduate course on {other}.",
        "I am an editor of a journal on {topic}.",
        "My students work on {topic}, and I am looking for more.",
        "This work earned an award for young investigators in {year}.",
        "My office is room {number}; please write for an appointment.",
        "I direct the laboratory for {other}.",
        "I spent a sabbatical year studying {topic}.",
    ],
    "student": [
        "I am a graduate student working on {topic}.",
        "My advisor is Professor {name}.",
        "My research interests include {topic} and {other}.",
        "I finished my undergraduate degree in {year}.",
        "When I am not in the lab I enjoy {hobby}.",
        "This term I am the teaching assistant for a course on {other}.",
        "My thesis is about {topic}, and I hope to graduate soon.",
        "Here are my résumé and some pictures of friends.",
        "I share office {number} with {name}.",
        "Last summer I was an intern in a group that works on {other}.",
    ],
    "project": [
        "The goal of this project is to make {topic} practical.",
        "Our group studies {topic} and {other}.",
        "We have built a prototype, and its source code can be downloaded.",
        "This research is funded by a grant awarded in {year}.",
        "Members include {name} and several graduate students.",
        "The laboratory meets every week in room {number}.",
        "Our experiments show large gains for {topic}.",
        "The next release will support {other}.",
        "We work with partners in industry on {topic}.",
        "See the technical reports for an overview of the design.",
    ],
    "department": [
        "The department offers undergraduate and graduate degrees.",
        "Our faculty are known for research in {topic} and {other}.",
        "Applications for admission close in January.",
        "The main office is in room {number}.",
        "Visitors can find a campus map and directions here.",
        "The school was founded in {year}.",
        "Professor {name} is the chair of the department.",
        "This week's colloquium is about {topic}.",
        "Alumni are welcome at the open day.",
        "We are hiring in {other}.",
    ],
}
FILLER = [
    "This page is always under construction.",
    "Send comments to {name}.",
    "There is more about {topic} in the links below.",
    "Meet us at the caf&eacute; on the ground floor.",
    "Questions &amp; answers are collected here.",
    "Thank you for visiting.",
    "The server will be down on Sunday morning.",
]
MILESTONES = ["First prototype", "Public release", "Field trial", "New interface", "Benchmark"]
