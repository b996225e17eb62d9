from .corpus.load import load as load
from .errors import InputError as InputError
from .errors import LabWarning as LabWarning
from .models.c45 import C45 as C45
from .models.catalogue import MODELS as MODELS
from .models.catalogue import make_model as make_model
from .models.naive_bayes import NaiveBayes as NaiveBayes
from .models.split import PercentageSplit as PercentageSplit
from .show.reproduce import reproduce as reproduce
from .show.sweep import sweep as sweep
from .study.evaluate import evaluate as evaluate
from .study.evaluation import Evaluation as Evaluation
from .text.dataset import make_dataset as make_dataset
from .text.dataset import make_dataset_pair as make_dataset_pair
from .text.settings import THESIS as THESIS
from .text.settings import Extraction as Extraction
from .text.settings import read_stop_words as read_stop_words
from .text.terms import page_terms as page_terms
from .text.terms import page_text as page_text
from .text.terms import trace_terms as trace_terms
from .text.vectorizer import PageVectorizer as PageVectorizer

__version__: str
from .show.tree_plot import draw_tree as draw_tree
