"""Knowledge sources on disk: articles, their categories and language links."""
