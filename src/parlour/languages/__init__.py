"""Translations: reading catalogues, choosing a reader's language, and finding what to translate.

Babel is imported only when it is needed, so a site that is read in English never loads it.
"""
