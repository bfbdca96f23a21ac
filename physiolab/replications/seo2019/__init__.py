"""The features of Seo, Laine and Sohn (2019), who told boredom from EEG and GSR."""
